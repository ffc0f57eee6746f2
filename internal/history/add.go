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

// IsUpToDate reports whether the history has nothing to learn from what a slot
// holds. It changes nothing in the store, so it needs no lock.
func (h *History) IsUpToDate(slot shelf.Slot, value []byte) bool {
	if h.Off {
		return true
	}
	stem := slot.ShortStem
	sum := sumOf(stem, value)
	if last, known := h.recorded[stem]; known && last == sum {
		return true
	}
	r, found := h.newest(stem)
	if !found || r.sum != sum || slices.ContainsFunc(h.copies[stem], h.misplaced(stem)) {
		return false
	}
	// The copy was not synced, so a power cut may have spoiled it.
	if copied, _, _ := h.loadCopy(r); !bytes.Equal(copied, value) {
		return false
	}
	h.recorded[stem] = sum
	return true
}

// CatchUp records a value that something else has put in a slot. The
// save that it displaced is kept, unless the new one is known to continue it.
// No failure in here may stop a read or a write.
func (h *History) CatchUp(slot shelf.Slot, value []byte, found bool) {
	if h.Off || found && h.IsUpToDate(slot, value) || !found && !h.Has(slot) {
		return
	}
	stem := slot.ShortStem
	_, _ = h.Keys()
	h.dropDeleted(slot)
	sum := sumOf(stem, value)
	save, _ := format.Parse(value)
	last, lastSave, hasLast := h.lastGood(stem)
	if !hasLast || last.sum != sum {
		if hasLast && (!last.kept() || last.kind == partial) && !continues(save, lastSave, last) {
			last.kind = overtaken
			h.noteRecord(stem, last)
		}
		if save != nil {
			h.addRoutine(slot, h.newRecord(stem, received, value, lineOf(save.Header)), value)
		}
	}
	h.recorded[stem] = sum
	h.moveMisplaced(slot)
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
		if c, err := h.readCopy(stem, r); err != nil || c.Save != nil {
			return r, c.Save, true
		}
		if !r.kept() {
			_ = h.removeCopy(stem, r)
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
	h.moveMisplaced(slot)
	r := h.newRecord(stem, saved, value, lineOf(header))
	h.addRoutine(slot, r, value)
	h.recorded[stem] = r.sum
	h.thin(stem)
	h.stayWithinShare()
}

// thin removes the copies of a slot that are no longer wanted.
func (h *History) thin(stem string) {
	stay := wanted(h.copies[stem], midnight())
	for _, r := range h.copies[stem] {
		if !slices.ContainsFunc(stay, r.samePlace) {
			_ = h.removeCopy(stem, r) // If this fails, the next save does it.
		}
	}
}

// addRoutine does without the copy if there is no room for it.
func (h *History) addRoutine(slot shelf.Slot, r record, value []byte) {
	err := h.makeRoom(slot.ShortStem, len(value), h.removableOf(slot), func() error { return h.addCopy(slot.ShortStem, r, value, false) })
	failed := err != nil && !errors.Is(err, storage.ErrQuota)
	if failed && !h.failing {
		h.Reporter.Tell(slot.Name, report.Failed("back up", slot.Name, err))
	}
	h.failing = failed
}

// Remove deletes all of a slot's copies.
func (h *History) Remove(slot shelf.Slot) error {
	if _, err := h.Keys(); err != nil {
		return err
	}
	delete(h.recorded, slot.ShortStem)
	clear(h.hopeless)
	for _, r := range h.copies[slot.ShortStem] {
		if err := h.removeCopy(slot.ShortStem, r); err != nil {
			return err
		}
	}
	return nil
}

// newRecord returns the record of a copy that is made now.
func (h *History) newRecord(stem string, k kind, value []byte, line int64) record {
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
