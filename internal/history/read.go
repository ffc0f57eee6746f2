package history

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/shelf"
)

// A Copy is an earlier value that has been read.
type Copy struct {
	ID    string
	Kept  bool
	Value []byte
	Save  *format.Save // Nil if it is not a good copy, and then Err says why.
	Err   error
}

var (
	errGone    = errors.New("the copy is gone")
	errChanged = fmt.Errorf("%w: the copy is not what was stored under its name", format.ErrCorrupt)
)

// readCopy fails only if the store does.
func (h *History) readCopy(stem string, r record) (Copy, error) {
	value, found, err := h.loadCopy(r)
	c := Copy{ID: r.id(), Kept: r.kept(), Value: value}
	if !found {
		c.Err = errGone
		return c, err
	}
	c.Save, c.Err = format.Parse(value)
	if c.Err == nil && sumOf(stem, value) != r.sum {
		c.Save, c.Err = nil, errChanged
	}
	return c, err
}

// Each reads a slot's copies, newest first, until visit returns false. It
// leaves out those from before the slot's deletion. For a copy that cannot be
// read, visit is given the store's error.
func (h *History) Each(slot shelf.Slot, visit func(Copy, error) bool) error {
	if h.Off {
		return nil
	}
	if _, err := h.Keys(); err != nil || !h.Has(slot) {
		return err
	}
	deletedAt, err := h.deletedUpTo(slot)
	if err != nil {
		return err
	}
	for _, r := range slices.Backward(h.copies[slot.ShortStem]) {
		c, err := h.readCopy(slot.ShortStem, r)
		if err == nil && (errors.Is(c.Err, errGone) || c.Save != nil && deletedAt > 0 && c.Save.Order() <= deletedAt) {
			continue
		}
		if !visit(c, err) {
			break
		}
	}
	return nil
}

// deletedUpTo returns the highest order that a slot's deletion covers, or 0. If
// the slot is empty and its last save was deleted, so were all before that, even
// if the device that did so has a clock that is behind.
func (h *History) deletedUpTo(slot shelf.Slot) (int64, error) {
	deletedAt, err := h.Shelf.DeletedAt(slot)
	last, hasLast := h.newest(slot.ShortStem)
	if deletedAt == 0 || !hasLast {
		return deletedAt, err
	}
	if _, found, err := h.Shelf.Load(slot); !found && err == nil {
		if c, _ := h.readCopy(slot.ShortStem, last); c.Save != nil && c.Save.Order() <= deletedAt {
			return math.MaxInt64, nil
		}
	}
	return deletedAt, nil
}

// Latest returns the newest copy that the game could load; its Save is nil if
// there is none. It fails if a newer one cannot be read: that may be the last save.
func (h *History) Latest(slot shelf.Slot) (latest Copy, err error) {
	listErr := h.Each(slot, func(c Copy, readErr error) bool {
		err = readErr
		if c.Save != nil && h.Usable(c.Save) {
			latest = c
		}
		return err == nil && latest.Save == nil
	})
	return latest, errors.Join(listErr, err)
}

// ID returns the ID that a copy of a slot's value has.
func ID(slot shelf.Slot, value []byte) string { return record{sum: sumOf(slot.ShortStem, value)}.id() }

// SavedHere reports whether this device saved the value that was last recorded for a slot.
func (h *History) SavedHere(slot shelf.Slot) bool {
	r, ok := h.currentCopy(slot)
	return ok && r.kind == saved
}

// currentCopy returns the copy of the value that was last recorded for a slot.
func (h *History) currentCopy(slot shelf.Slot) (record, bool) {
	r, found := h.newest(slot.ShortStem)
	sum, known := h.recorded[slot.ShortStem]
	return r, found && known && r.sum == sum
}

func (h *History) newest(stem string) (record, bool) {
	for _, r := range slices.Backward(h.copies[stem]) {
		if r.kind != damaged {
			return r, true
		}
	}
	return record{}, false
}

// Ahead returns the ID of the save that this device had last, if something
// from outside has put an older save or a shorter line in its place.
func (h *History) Ahead(slot shelf.Slot, now *format.Save, value []byte) string {
	if h.Off || h.SavedHere(slot) {
		return ""
	}
	sum := sumOf(slot.ShortStem, value)
	for _, r := range slices.Backward(h.copies[slot.ShortStem]) {
		if (r.kind == saved || r.kind == overtaken) && r.sum != sum {
			if c, _ := h.readCopy(slot.ShortStem, r); c.Save != nil && h.Usable(c.Save) && behind(now, c.Save) {
				return c.ID
			}
		}
		if r.kind == saved || (r.kind == ended || r.kind == partial) && r.sum != sum {
			break
		}
	}
	return ""
}

func behind(save, other *format.Save) bool {
	if save.Bare { // It has only its time to go by.
		return save.Timestamp < other.Timestamp
	}
	return save.Order() < other.Order() || 0 < save.Line && int64(save.Line) < lineOf(other.Header)
}
