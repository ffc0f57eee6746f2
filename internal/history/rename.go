package history

import (
	"errors"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// MoveCopies moves the copies of a renamed slot, whose value has just been saved
// under the new name. Each is removed only once it is in its new place.
func (h *History) MoveCopies(from, to shelf.Slot, value []byte) error {
	if _, err := h.Keys(); err != nil || h.Off || !h.Has(from) {
		return err
	}
	h.dropDeleted(from)
	h.Shelf.Revive(to, format.Header{}) // The note of an earlier slot of that name would hide them.

	// They go just before the copy of the renamed save.
	copies := h.copies[from.ShortStem]
	last, _ := h.newest(from.ShortStem)
	first, found := h.newest(to.ShortStem)
	if !found {
		first = last
	}
	firstKept := first // The save that the rename displaced must stay the newest kept one.
	for _, r := range h.copies[to.ShortStem] {
		if r.kept() {
			firstKept = r
		}
	}
	renamed := sumOf(from.ShortStem, value)
	for _, r := range copies {
		c, err := h.readCopy(from.ShortStem, r)
		if err != nil {
			return err
		}
		if r.sum == renamed && !r.kept() || sumOf(from.ShortStem, c.Value) != r.sum {
			continue
		}
		moved, before := r, first
		if r.kept() {
			before = firstKept
		}
		moved.clock, moved.sum = max(before.clock-1-max(last.clock-r.clock, 0), 0), sumOf(to.ShortStem, c.Value)
		add := func() error { return h.addCopy(to.ShortStem, moved, c.Value, true) }
		if err := h.makeRoom("", len(c.Value), h.removableOf(from), add); err != nil && (r.kept() || !errors.Is(err, storage.ErrQuota)) {
			return err
		}
		if err := h.removeCopy(from.ShortStem, r); err != nil {
			return err
		}
	}
	h.thin(to.ShortStem)
	return nil
}

// dropDeleted removes what a deletion on another device has left behind here. If
// that was a rename, the kept copies and the last save go to the new name.
func (h *History) dropDeleted(slot shelf.Slot) {
	deletedAt, _ := h.deletedUpTo(slot)
	if deletedAt == 0 {
		return
	}
	to, renamed := h.Shelf.RenamedTo(slot)
	last, _ := h.newest(slot.ShortStem)
	for _, r := range h.copies[slot.ShortStem] {
		c, _ := h.readCopy(slot.ShortStem, r)
		if c.Save == nil || c.Save.Order() > deletedAt {
			continue
		}
		if renamed && (r.kept() || r.samePlace(last)) {
			moved := r
			moved.kind, moved.sum = ended, sumOf(to.ShortStem, c.Value)
			if !r.kept() { // It may be further on than what was renamed.
				moved.kind = overtaken
			}
			if current, found := h.newest(to.ShortStem); found && !current.kept() {
				moved.clock = min(moved.clock, max(current.clock-1, 0))
			}
			if h.addCopy(to.ShortStem, moved, c.Value, true) != nil {
				continue
			}
			h.thin(to.ShortStem)
		}
		_ = h.removeCopy(slot.ShortStem, r)
	}
}
