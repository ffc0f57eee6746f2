package history

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Follows reports whether the history has nothing to learn from what a slot
// holds. It changes nothing in the store, so it needs no lock.
func (h *History) Follows(slot shelf.Slot, value []byte) bool {
	if h.Off {
		return true
	}
	stem := slot.ShortStem
	sum := sumOf(stem, value)
	if last, known := h.follows[stem]; known && last == sum {
		return true
	}
	r, found := h.newest(stem)
	if !found || r.sum != sum || slices.ContainsFunc(h.copies[stem], h.misplaced(stem)) {
		return false
	}
	// The copy was not synced, so a power cut may have spoiled it.
	if copied, _, _ := h.load(r); !bytes.Equal(copied, value) {
		return false
	}
	h.follows[stem] = sum
	return true
}

// Follow catches up with a value that something else has put in a slot. The
// save that it displaced is kept, unless the new one is known to continue it.
// No failure in here may stop a read or a write.
func (h *History) Follow(slot shelf.Slot, value []byte, found bool) {
	if h.Off || found && h.Follows(slot, value) || !found && !h.Has(slot) {
		return
	}
	stem := slot.ShortStem
	_, _ = h.Keys()
	h.dropDeleted(slot)
	sum := sumOf(stem, value)
	save, _ := format.Parse(value)
	last, lastSave, hasLast := h.lastGood(stem)
	if !hasLast || last.sum != sum {
		if hasLast && !last.kept() && !continues(save, lastSave, last) {
			last.kind = overtaken
			h.note(stem, last)
		}
		if save != nil {
			h.addRoutine(slot, h.next(stem, received, value, lineOf(save.Header)), value)
		}
	}
	h.follows[stem] = sum
	h.settle(slot)
	h.thin(stem)
	h.stayWithinShare()
}

// continues reports whether a save is known to go on from the one that a copy
// holds. Either may be nil. Format 1 made its copies of what it overwrote.
func continues(save, last *format.Save, lastCopy record) bool {
	return save != nil && last != nil && !behind(save, last) && (save.From == last.Sequence || !strings.HasSuffix(lastCopy.key, copyEnding))
}

// lastGood returns the newest copy that is not known to be spoiled, and removes
// the routine ones after it. Its save is nil if it cannot be read.
func (h *History) lastGood(stem string) (record, *format.Save, bool) {
	for _, r := range slices.Backward(h.copies[stem]) {
		if r.kind == damaged {
			continue
		}
		if c, err := h.read(stem, r); err != nil || c.Save != nil {
			return r, c.Save, true
		}
		if !r.kept() {
			_ = h.remove(stem, r)
		}
	}
	return record{}, nil, false
}

// Record copies what this device has just saved, and thins the slot's history.
func (h *History) Record(slot shelf.Slot, value []byte, header format.Header) {
	if h.Off {
		return
	}
	stem := slot.ShortStem
	h.settle(slot)
	r := h.next(stem, saved, value, lineOf(header))
	h.addRoutine(slot, r, value)
	h.follows[stem] = r.sum
	h.thin(stem)
	h.stayWithinShare()
}

// thin removes the copies of a slot that are no longer wanted.
func (h *History) thin(stem string) {
	stay := wanted(h.copies[stem], midnight())
	for _, r := range h.copies[stem] {
		if !slices.ContainsFunc(stay, r.samePlace) {
			_ = h.remove(stem, r) // If this fails, the next save does it.
		}
	}
}

// addRoutine does without the copy if there is no room for it.
func (h *History) addRoutine(slot shelf.Slot, r record, value []byte) {
	err := h.makeRoom(slot.ShortStem, len(value), h.ownRoutine(slot), func() error { return h.add(slot.ShortStem, r, value, false) })
	failed := err != nil && !errors.Is(err, storage.ErrQuota)
	if failed && !h.failing {
		h.Reporter.Tell(slot.Name, report.Failed("back up", slot.Name, err))
	}
	h.failing = failed
}

// Keep makes a kept copy of a value that is about to leave its slot, unless
// there is one. With mayEvict set, routine copies make room for it.
func (h *History) Keep(slot shelf.Slot, value []byte, mayEvict bool) error {
	if h.Off {
		return nil
	}
	stem := slot.ShortStem
	r := h.next(stem, damaged, value, 0)
	if save, err := format.Parse(value); err == nil {
		r.kind, r.line = ended, lineOf(save.Header)
	}
	for _, other := range h.copies[stem] {
		if other.kept() && other.sum == r.sum && !h.misplaced(stem)(other) {
			return nil
		}
	}
	if twin, found := h.newest(stem); found && twin.sum == r.sum {
		// With no room for a new key, the copy is kept under its old one for now.
		twin.kind = r.kind
		h.note(stem, twin)
		if err := h.move(stem, twin, value); !errors.Is(err, storage.ErrQuota) {
			return err
		}
		return nil
	}
	add := func() error { return h.add(stem, r, value, true) }
	if !mayEvict {
		return add()
	}
	return h.makeRoom("", len(value), h.spare(slot, false, false), add)
}

// Remove deletes all of a slot's copies.
func (h *History) Remove(slot shelf.Slot) error {
	if _, err := h.Keys(); err != nil {
		return err
	}
	delete(h.follows, slot.ShortStem)
	clear(h.hopeless)
	for _, r := range h.copies[slot.ShortStem] {
		if err := h.remove(slot.ShortStem, r); err != nil {
			return err
		}
	}
	return nil
}

// next returns the record of a copy that is made now.
func (h *History) next(stem string, k kind, value []byte, line int64) record {
	now := time.Now().UnixMilli()
	r := record{kind: k, clock: min(max(now, 0), maxClock), wall: min(max(now/1000, 0), maxWall), line: line, sum: sumOf(stem, value)}
	if copies := h.copies[stem]; len(copies) > 0 {
		last := copies[len(copies)-1]
		r.clock = last.clock + min(max(1000*(r.wall-last.wall), 1), longestGap)
	}
	return r
}

func midnight() int64 {
	now := time.Now()
	_, offset := now.Zone()
	return now.Unix() - (now.Unix()+int64(offset))%(day/1000)
}
