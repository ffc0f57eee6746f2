package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savekit/savekit/slot"
)

// ReadLatest loads the slot with the highest sequence number.
func (e *Engine) ReadLatest(decoder Decoder) (Loaded, error) {
	var latest finding
	var sound []finding
	var skipped []string
	err := e.do(func() error {
		// A guarded slot that is now empty is sound too.
		slots, err := e.occupiedOr(func(s *state) bool { return s.tracker.Guard() != slot.None })
		if err != nil {
			return err
		}
		for _, s := range slots {
			f := e.examine(s)
			if f.outranks(latest) {
				latest = f
			}
			if f.damaged {
				skipped = append(skipped, s.name)
			} else if f.rank() < unknownAge {
				sound = append(sound, finding{state: s, mark: f.mark})
			}
		}
		if latest.state == nil {
			e.doubt.Store(0)
			e.locked(func() { e.countAsRead(sound) })
		} else {
			e.DoubtAll()
			e.locked(func() { latest.reading++ })
		}
		return nil
	})
	if err != nil {
		e.DoubtAll()
	}
	if latest.state == nil {
		return Loaded{}, fmt.Errorf("read the latest slot: %w", cmp.Or(err, ErrNotFound))
	}
	loaded, err := e.finishRead(latest, sound, decoder)
	if skipped = slices.DeleteFunc(skipped, func(name string) bool { return name == loaded.Slot }); len(skipped) > 0 {
		loaded.Skipped = skipped
	}
	return loaded, err
}

// DoubtAll guards every save, as a failed ReadLatest does.
func (e *Engine) DoubtAll() { e.doubt.Store(e.tick()) }

// countAsRead must be called with both locks held.
func (e *Engine) countAsRead(sound []finding) {
	for _, f := range sound {
		f.tracker.Saw(f.mark)
		e.restart(f.state)
	}
}

// The ranks of a finding, from the last that ReadLatest takes to the first.
const (
	empty = iota
	beyondRecovery
	loadable
	unknownAge // It cannot be read, or is in a newer format, and may be the latest.
)

func (f finding) rank() int {
	switch {
	case f.save != nil:
		return loadable
	case f.unreadable || f.mark != 0 && !f.damaged:
		return unknownAge
	case f.damaged:
		return beyondRecovery
	default:
		return empty
	}
}

func (f finding) outranks(other finding) bool {
	return cmp.Or(cmp.Compare(f.rank(), other.rank()), cmp.Compare(sequenceOf(f.save), sequenceOf(other.save))) > 0
}
