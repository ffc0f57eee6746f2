package history

import (
	"iter"
	"slices"
	"sort"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/shelf"
)

// A tier says how soon a copy makes room in a full store.
type tier int

const (
	earlierSave tier = iota
	lastSave
	otherKept
	bestKept     // The longest line or the newest.
	onlyGoodCopy // Of a slot that is damaged or has vanished.
)

// A candidate is a copy in the store that might make room.
type candidate struct {
	record
	slot  shelf.Slot
	tier  tier
	rank  int // Within its slot; the most valuable is 0.
	value []byte
}

// candidates returns the copies of every slot, the least valuable first.
func (h *History) candidates() (all []candidate) {
	slots, _ := h.Slots() // If they cannot be listed, no copy is safe to remove.
	for _, slot := range slots {
		all = append(all, h.candidatesOf(slot)...)
	}
	sort.SliceStable(all, func(i, j int) bool {
		return all[i].tier < all[j].tier || all[i].tier == all[j].tier && all[i].rank > all[j].rank
	})
	return all
}

// candidatesOf returns one slot's copies, the most valuable first.
func (h *History) candidatesOf(slot shelf.Slot) (all []candidate) {
	copies := h.copies[slot.ShortStem]
	ranked := wanted(copies, midnight())
	for _, r := range copies {
		if !slices.ContainsFunc(ranked, r.samePlace) {
			ranked = append(ranked, r)
		}
	}
	newest, _ := h.newest(slot.ShortStem)
	kept := 0
	for rank, r := range ranked {
		c := candidate{record: r, slot: slot, rank: rank}
		switch {
		case r.kept() && kept < 2:
			c.tier, kept = bestKept, kept+1
		case r.kept():
			c.tier = otherKept
		case r.samePlace(newest):
			c.tier = lastSave
		}
		if !r.apart {
			all = append(all, c)
		}
	}
	return all
}

// removableFor returns the copies that may make room for a value of a slot. It lists
// the store only once it is asked for the first.
func (h *History) removableFor(slot shelf.Slot, keptToo, replace bool) iter.Seq[candidate] {
	if !replace {
		slot = shelf.Slot{}
	}
	return func(yield func(candidate) bool) {
		h.withoutNeeded(h.candidates(), func(c candidate) bool { return keptToo || !c.kept() }, slot)(yield)
	}
}

// removableOf returns the copies that may make room for a slot's newest one.
func (h *History) removableOf(slot shelf.Slot) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, c := range slices.Backward(h.candidatesOf(slot)) {
			if !c.kept() && !h.addsApart() && !yield(c) {
				return
			}
		}
	}
}

// withoutNeeded returns the candidates that pass a test, less any that a slot needs
// to recover. Only the slot that is being replaced gives that one up, last.
func (h *History) withoutNeeded(all []candidate, test func(candidate) bool, replaced shelf.Slot) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		needed := map[shelf.Slot]func(candidate) bool{}
		var last []candidate
		for _, c := range all {
			if !test(c) {
				continue
			}
			if needed[c.slot] == nil {
				needed[c.slot] = h.neededBy(c.slot)
			}
			if !needed[c.slot](c) {
				if !yield(c) {
					return
				}
			} else if c.slot == replaced {
				c.tier = onlyGoodCopy
				last = append(last, c)
			}
		}
		slices.Values(last)(yield)
	}
}

// neededBy returns a test for the copies that a slot cannot do without.
func (h *History) neededBy(slot shelf.Slot) func(candidate) bool {
	value, _, err := h.Shelf.Load(slot)
	if _, parseErr := format.Parse(value); err == nil && !format.Damaged(parseErr) {
		return func(candidate) bool { return false }
	}
	latest, err := h.Latest(slot)
	return func(c candidate) bool { return err != nil || c.id() == latest.ID }
}
