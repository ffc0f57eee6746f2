// Package history keeps the earlier values of a game's slots: the last saves,
// fewer and fewer older ones, and the end of each line of play.
//
// A copy is routine or kept. Routine copies thin out with age. Kept ones hold
// progress that no later save continues, and do not expire.
//
// Copies lie in the store beside the saves, unless the store offers a place apart
// for them, as a browser's does with IndexedDB.
package history

import (
	"maps"
	"slices"
	"sort"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Config is what a History works with.
type Config struct {
	Store    *storage.Storage // It takes no lock.
	Host     host.Features
	Shelf    *shelf.Shelf
	Reporter *report.Reporter
	Usable   func(*format.Save) bool // The save is this game's, and it could be loaded.
	Off      bool                    // No copy is made or read.
}

// A History is for one user at a time. The caller holds the store's lock for
// the methods that change it.
//
// It lists the store only when a slot has changed from outside, so that a write
// costs the same however many slots and copies there are.
type History struct {
	Config
	copies      map[string][]record // By short stem, oldest first.
	inStore     int64               // The size of all copies that are not apart.
	recorded    map[string]uint32   // By short stem, the sum of the slot's value as last recorded.
	keys        []string            // The store's, if they were listed in this operation.
	listed      bool
	listedApart bool // New copies went apart when they were last listed.
	failing     bool // A copy has failed, OnError knows, and none has worked since.
	space
}

// New returns a History that has not looked at the store yet.
func New(c Config) *History {
	return &History{Config: c, copies: map[string][]record{}, recorded: map[string]uint32{}, space: space{hopeless: map[string]attempt{}}}
}

// ForgetListing says that another process may have changed the store by now.
func (h *History) ForgetListing() { h.keys, h.listed = nil, false }

// Keys returns the store's keys, and finds the copies among them.
func (h *History) Keys() ([]string, error) {
	if h.listed {
		return h.keys, nil
	}
	keys, err := h.Store.Keys()
	if err != nil {
		return nil, err
	}
	var apartKeys []string
	h.listedApart = h.addsApart()
	if apart := h.apart(); apart != nil {
		if apartKeys, err = apart.Keys(); err != nil {
			return nil, err
		}
	}
	found, format1 := map[string][]record{}, map[string][]string{}
	for i, key := range slices.Concat(keys, apartKeys) {
		stem, ending, _ := h.Shelf.Split(key)
		if r, ok := parseEnding(ending); ok {
			r.key, r.apart = key, i >= len(keys)
			// A copy that is to be kept may not have been given its new key yet.
			if known := slices.IndexFunc(h.copies[stem], r.samePlace); known >= 0 {
				r = h.copies[stem][known]
			}
			found[stem] = append(found[stem], r)
		} else if isFormat1(ending) {
			format1[stem] = append(format1[stem], key)
		}
	}
	for stem, keys := range format1 {
		found[stem] = h.withFormat1(found[stem], stem, keys)
	}
	h.copies, h.inStore, h.keys, h.listed = map[string][]record{}, 0, keys, true
	for stem, copies := range found {
		h.setRecords(stem, copies)
	}
	return keys, nil
}

// Slots returns the slots that hold something, or have copies.
func (h *History) Slots() ([]shelf.Slot, error) {
	keys, err := h.Keys()
	if err != nil {
		return nil, err
	}
	return h.Shelf.Slots(keys, slices.Sorted(maps.Keys(h.copies)), func(stem string, fits func(string) bool) {
		for _, r := range h.copies[stem] {
			if c, _ := h.readCopy(stem, r); c.Save != nil && fits(c.Save.Slot) {
				return
			}
		}
	}), nil
}

// Has reports whether a slot had copies when the store was last listed or changed.
func (h *History) Has(slot shelf.Slot) bool { return len(h.copies[slot.ShortStem]) > 0 }

func (h *History) setRecords(stem string, copies []record) {
	sortByClock(copies)
	h.inStore += sizeInStore(copies) - sizeInStore(h.copies[stem])
	h.copies[stem] = copies
	if len(copies) == 0 {
		delete(h.copies, stem)
	}
}

func sortByClock(copies []record) {
	sort.SliceStable(copies, func(i, j int) bool { return copies[i].clock < copies[j].clock })
}

func sizeInStore(copies []record) (size int64) {
	for _, r := range copies {
		if !r.apart {
			size += r.size
		}
	}
	return size
}

func (r record) samePlace(other record) bool { return r.key == other.key && r.apart == other.apart }

// noteRecord adds a record, or replaces the one of the same copy.
func (h *History) noteRecord(stem string, r record) {
	h.setRecords(stem, append(h.recordsExcept(stem, r), r))
}

// recordsExcept leaves the slot's list as it is, since a caller may be ranging over it.
func (h *History) recordsExcept(stem string, r record) []record {
	return slices.DeleteFunc(slices.Clone(h.copies[stem]), r.samePlace)
}
