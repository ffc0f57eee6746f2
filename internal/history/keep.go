package history

import (
	"errors"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Keep makes a kept copy of a value that is about to leave its slot, unless
// there is one. With mayEvict set, routine copies make room for it.
func (h *History) Keep(slot shelf.Slot, value []byte, mayEvict bool) error {
	return h.keepAs(ended, slot, value, mayEvict)
}

// KeepPartial is Keep for a slot's save that the game has loaded only part of. Its
// line has not ended here, so a rollback of it is still told.
func (h *History) KeepPartial(slot shelf.Slot, value []byte) error {
	return h.keepAs(partial, slot, value, true)
}

func (h *History) keepAs(k kind, slot shelf.Slot, value []byte, mayEvict bool) error {
	if h.Off {
		return nil
	}
	stem := slot.ShortStem
	r := h.newRecord(stem, damaged, value, 0)
	if save, err := format.Parse(value); err == nil {
		r.kind, r.line = k, lineOf(save.Header)
	}
	for _, other := range h.copies[stem] {
		if other.kept() && other.sum == r.sum && !h.misplaced(stem)(other) {
			return nil
		}
	}
	if twin, found := h.newest(stem); found && twin.sum == r.sum {
		// With no room for a new key, the copy is kept under its old one for now.
		twin.kind = r.kind
		h.noteRecord(stem, twin)
		if err := h.moveCopy(stem, twin, value); !errors.Is(err, storage.ErrQuota) {
			return err
		}
		return nil
	}
	add := func() error { return h.addCopy(stem, r, value, true) }
	if !mayEvict {
		return add()
	}
	return h.makeRoom("", len(value), h.removableFor(slot, false, false), add)
}
