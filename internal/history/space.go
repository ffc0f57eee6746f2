package history

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/savekit/savekit/internal/queue"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// ErrNoRoom is reported for a copy that was lost, or never made.
var ErrNoRoom = fmt.Errorf("%w, so a copy had to make room for a save", storage.ErrQuota)

// space is what a full store has taught.
type space struct {
	overfull bool               // It would not take back a copy, and has accepted no save since.
	hopeless map[string]attempt // By key: removing copies did not make room.
}

type attempt struct {
	size int
	at   time.Duration
}

// A game that keeps saving to a full store does not try to make room again for
// this long, unless the profile has changed the store or the save is smaller.
const hopelessFor = 30 * time.Second

// PutSave stores a slot's value. If the store is full, this game's copies make
// room for it. replace says that the player has given up what the slot holds.
func (h *History) PutSave(slot shelf.Slot, value []byte, replace bool) error {
	if replace {
		delete(h.hopeless, slot.Key())
	}
	err := h.makeRoom(slot.Key(), len(value), h.removableFor(slot, true, replace), func() error { return h.Store.SaveBytes(slot.Key(), value) })
	if err == nil {
		h.overfull = false
		for key := range h.hopeless {
			if key != slot.ShortStem {
				delete(h.hopeless, key)
			}
		}
	}
	return err
}

// Put stores a value that is not a save. Only routine copies make room for it.
func (h *History) Put(key string, value []byte) error {
	return h.makeRoom("", len(value), h.removableFor(shelf.Slot{}, false, false), func() error { return h.Store.SaveBytes(key, value) })
}

// makeRoom calls write. If the store is full, it removes copies one at a time
// until write succeeds; if it never does, it puts them back. key, if there is
// one, remembers that.
func (h *History) makeRoom(key string, size int, spare iter.Seq[candidate], write func() error) error {
	err := write()
	last, tried := h.hopeless[key]
	if !errors.Is(err, storage.ErrQuota) || tried && size >= last.size && queue.Uptime()-last.at < hopelessFor {
		return err
	}
	var removed []candidate
	// Stop after freeing four times the value's size: something else fills the store.
	budget := 4*size + 64<<10
	for c := range spare {
		c.value, _, _ = h.loadCopy(c.record)
		if c.value == nil || !h.safeToRemove(c, removed) || h.removeCopy(c.slot.ShortStem, c.record) != nil {
			continue
		}
		removed, budget = append(removed, c), budget-len(c.value)
		err = write()
		if !errors.Is(err, storage.ErrQuota) || budget < 0 {
			break
		}
	}
	lost := 0
	for _, c := range slices.Backward(removed) {
		if err != nil && h.putBack(c) == nil {
			continue
		}
		lost++
		if c.kept() {
			h.tellLost(c)
		}
	}
	if err != nil && lost > 0 {
		h.overfull, err = true, fmt.Errorf("%w; and %d backups that were removed to make room could not be put back", err, lost)
	}
	if key != "" && errors.Is(err, storage.ErrQuota) {
		h.hopeless[key] = attempt{size, queue.Uptime()}
	}
	return err
}

// safeToRemove tries the store before a valuable copy is removed. If it is already
// over its quota, copies removed to make room cannot be put back.
func (h *History) safeToRemove(c candidate, removed []candidate) bool {
	switch {
	case c.tier == onlyGoodCopy:
		return h.putBack(c) == nil
	case !c.kept() || len(removed) == 0:
		return !c.kept() || !h.overfull
	}
	last := removed[len(removed)-1]
	return !h.overfull && h.putBack(last) == nil && h.removeCopy(last.slot.ShortStem, last.record) == nil
}

func (h *History) putBack(c candidate) error {
	err := h.placeOf(c.record, true).SaveBytes(c.key, c.value)
	if err == nil {
		h.noteRecord(c.slot.ShortStem, c.record)
	}
	return err
}

func (h *History) tellLost(c candidate) {
	h.Reporter.Tell(c.slot.Name, report.Failed("keep backup "+c.id()+" of", c.slot.Name, ErrNoRoom))
}

// share is how many UTF-16 units copies may take in a scarce store: a quarter
// of what a browser gives an origin.
const share = 5 << 20 / 4

// stayWithinShare frees a little more than it must, so that it is rarely needed.
func (h *History) stayWithinShare() {
	if !h.Host.Scarce || h.inStore <= share {
		return
	}
	all := h.candidates()
	for _, t := range [...]tier{earlierSave, otherKept, lastSave, bestKept} {
		for c := range h.withoutNeeded(all, func(c candidate) bool { return c.tier == t }, shelf.Slot{}) {
			if h.inStore <= share*7/8 || t == bestKept && h.inStore <= share {
				return
			}
			if h.removeCopy(c.slot.ShortStem, c.record) == nil && t == bestKept {
				h.tellLost(c)
			}
		}
	}
}
