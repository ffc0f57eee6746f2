package history

import (
	"slices"

	"github.com/savekit/savekit/internal/shelf"
)

// A browser holds the place for copies in memory, and loads it at each start. So
// a slot's copies take no more there than apartBytes, or apartCopies times the
// largest if that is more.
const apartBytes, apartCopies = 24 << 20, 3

// roomFor returns how many bytes a slot's copies may take.
func roomFor(copies []record) int64 {
	if !slices.ContainsFunc(copies, func(r record) bool { return r.apart }) {
		return maxSlotBytes
	}
	room := int64(apartBytes)
	for _, r := range copies {
		room = max(room, apartCopies*r.size)
	}
	return min(room, maxSlotBytes)
}

// addsApart reports whether new copies go to the place for copies.
func (h *History) addsApart() bool {
	return h.apart() != nil && (h.Host.CopiesFull == nil || !h.Host.CopiesFull())
}

// RelistIfMoved lists the copies again if their place has come, or has failed and
// so lost or moved the latest.
func (h *History) RelistIfMoved() {
	if h.addsApart() != h.listedApart {
		_, _ = h.Keys()
	}
}

// KeepLoser makes a kept copy of a save that was overwritten unseen. The copy of
// what the slot holds stays the newest.
func (h *History) KeepLoser(slot shelf.Slot, value []byte) error {
	if _, err := h.Keys(); err != nil {
		return err
	}
	err := h.Keep(slot, value, true)
	if winner, found, _ := h.Shelf.Load(slot); found {
		delete(h.recorded, slot.ShortStem)
		h.CatchUp(slot, winner, true)
	}
	return err
}

// MakeRoomApart is for a save that the place for copies has turned down, along
// with its copy. The slot's earlier routine copies go, if that frees enough for
// the next to fit.
func (h *History) MakeRoomApart(slot shelf.Slot) {
	stem := slot.ShortStem
	failed, _ := h.newest(stem)
	if _, err := h.Keys(); err != nil {
		return
	}
	last, _ := h.newest(stem)
	var spare []record
	needed := failed.size
	for _, r := range h.copies[stem] {
		if r.apart && !r.kept() && !r.samePlace(last) && !failed.samePlace(last) && needed > 0 {
			spare, needed = append(spare, r), needed-r.size
		}
	}
	for _, r := range spare {
		if needed <= 0 {
			_ = h.removeCopy(stem, r)
		}
	}
}
