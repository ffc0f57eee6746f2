package history

import (
	"errors"
	"slices"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Hand moves the copies of a renamed slot, whose value has just been saved
// under the new name. Each is removed only once it is in its new place.
func (h *History) Hand(from, to shelf.Slot, value []byte) error {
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
	renamed := sumOf(from.ShortStem, value)
	for _, r := range copies {
		c, err := h.read(from.ShortStem, r)
		if err != nil {
			return err
		}
		if r.sum == renamed && !r.kept() || sumOf(from.ShortStem, c.Value) != r.sum {
			continue
		}
		moved := r
		moved.clock, moved.sum = max(first.clock-1-max(last.clock-r.clock, 0), 0), sumOf(to.ShortStem, c.Value)
		add := func() error { return h.add(to.ShortStem, moved, c.Value, true) }
		if err := h.makeRoom("", len(c.Value), h.ownRoutine(from), add); err != nil && (r.kept() || !errors.Is(err, storage.ErrQuota)) {
			return err
		}
		if err := h.remove(from.ShortStem, r); err != nil {
			return err
		}
	}
	h.thin(to.ShortStem)
	return nil
}

func (h *History) thin(stem string) {
	stay := wanted(h.copies[stem], midnight())
	for _, r := range h.copies[stem] {
		if !slices.ContainsFunc(stay, r.samePlace) {
			_ = h.remove(stem, r) // If this fails, the next save does it.
		}
	}
}
