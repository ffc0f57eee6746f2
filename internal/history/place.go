package history

import (
	"slices"
	"strings"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// addCopy stores a copy where it belongs. A routine copy of what a slot holds need
// not be durable, because the save is.
func (h *History) addCopy(stem string, r record, value []byte, durable bool) error {
	r.apart = h.addsApart()
	r.size = h.sizeOf(value, r.apart)
	r.key = stem + r.ending()
	if h.Host.Scarce && !r.apart && r.size > share {
		return storage.ErrQuota
	}
	err := h.placeOf(r, durable).SaveBytes(r.key, value)
	if err == nil {
		h.noteRecord(stem, r)
	}
	return err
}

func (h *History) sizeOf(value []byte, apart bool) int64 {
	const longestKey = 256 // With the store's prefix. A browser counts that too.
	if h.Host.Scarce && !apart {
		return int64(units(value)) + longestKey
	}
	return int64(len(value))
}

// misplaced returns a test for a copy that is not where it belongs.
func (h *History) misplaced(stem string) func(record) bool {
	apart := h.addsApart()
	return func(r record) bool {
		return apart && !r.apart || !strings.HasSuffix(r.key, copyEnding) || r.key[len(stem)+1] != byte(r.kind)
	}
}

// moveMisplaced moves a slot's misplaced copies, newest first. One that cannot be
// moved stays as it is, and is tried again at the next save.
func (h *History) moveMisplaced(slot shelf.Slot) {
	stem := slot.ShortStem
	misplaced := h.misplaced(stem)
	for _, r := range slices.Backward(h.copies[stem]) {
		if !misplaced(r) {
			continue
		}
		value, found, _ := h.loadCopy(r)
		if !found || sumOf(stem, value) != r.sum {
			continue
		}
		move := func() error { return h.moveCopy(stem, r, value) }
		if named, ok := parseEnding(r.key[len(stem):]); !ok || named.kind == r.kind {
			if move() != nil {
				return
			}
		} else if err := h.makeRoom("", len(value), h.removableOf(slot), move); err != nil {
			// Its key says that it is routine, so after a restart it would expire.
			h.Reporter.OnceOf(r.key, slot.Name, report.Failed("protect backup "+r.id()+" of", slot.Name, err))
		}
	}
}

// moveCopy removes the old key only once the new one is durable.
func (h *History) moveCopy(stem string, r record, value []byte) error {
	misplaced := h.misplaced(stem)
	if !slices.ContainsFunc(h.copies[stem], func(other record) bool {
		return other.sum == r.sum && !misplaced(other) && (other.kept() || !r.kept())
	}) {
		if err := h.addCopy(stem, r, value, true); err != nil {
			return err
		}
	}
	return h.removeCopy(stem, r)
}

func (h *History) loadCopy(r record) (value []byte, found bool, err error) {
	return h.placeOf(r, true).LoadBytes(r.key)
}

func (h *History) removeCopy(stem string, r record) error {
	err := h.placeOf(r, false).Remove(r.key)
	if err == nil {
		h.setRecords(stem, h.recordsExcept(stem, r))
	}
	return err
}

// apart returns the place for copies, or nil if they go in the store.
func (h *History) apart() *storage.Storage {
	if h.Host.Copies != nil {
		if values := h.Host.Copies(); values != nil {
			return storeOn(values)
		}
	}
	return nil
}

// placeOf returns the store that holds a copy.
func (h *History) placeOf(r record, durable bool) *storage.Storage {
	if apart := h.apart(); r.apart && apart != nil {
		return apart
	}
	if !durable && h.Host.Unsynced != nil {
		return storeOn(h.Host.Unsynced)
	}
	return h.Store
}

func storeOn(values host.Values) *storage.Storage {
	return storage.On(host.Unlocked{Values: values}).WithMaxBytes(format.MaxStored)
}
