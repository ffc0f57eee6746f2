package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/shelf"
)

// ReadLatest loads the slot that was saved last.
func (e *Engine) ReadLatest(decoder Decoder) (Loaded, error) {
	var latest reading
	var skipped []string
	others := map[shelf.Slot]guard.Event{} // What each slot's guard hears if this succeeds.
	ahead := map[shelf.Slot]string{}
	countAsRead := func() {
		for slot, event := range others {
			event.At = latest.began
			e.startAfresh(slot, event)
		}
	}
	err := e.do(func() error {
		for _, slot := range e.guards.known() {
			if state := e.guards.of(slot); state.Seen() != 0 || state.Reason() != guard.None {
				others[slot] = guard.Event{Kind: guard.Saw} // It is empty, unless it is listed below.
			}
		}
		if err := e.eachSlot(func(slot shelf.Slot, c contents) {
			if c.outranks(latest.contents) {
				latest = reading{contents: c, slot: slot}
			}
			if c.save != nil {
				ahead[slot] = e.history.Ahead(slot, c.save, c.value)
			}
			if c.damage != nil {
				skipped = append(skipped, slot.Name)
			}
			if c.damage != nil && !e.NoBackups { // The next write there keeps the damage.
				others[slot] = guard.Event{Kind: guard.Loaded, Value: c.mark}
			} else if c.mark != 0 {
				others[slot] = guard.Event{Kind: guard.Saw, Value: c.mark}
			}
		}); err != nil {
			return err
		}
		if latest.rank() == empty {
			latest.began = e.guards.tick()
			e.guards.noteAll(guard.LatestSettled)
			countAsRead()
			return nil
		}
		e.ReadLatestFailed() // Until it has succeeded.
		latest = e.beginRead(latest.slot, latest.contents)
		delete(others, latest.slot)
		for slot, id := range ahead {
			if id != "" && slot != latest.slot { // That may be why it is not the latest, and Loaded cannot say so.
				e.reporter.Once(slot.Name, fmt.Errorf("slot %q: %w; restore its backup %s to go back", slot.Name, ErrRolledBack, id))
			}
		}
		return nil
	})
	if err != nil {
		e.ReadLatestFailed()
	}
	if err != nil || latest.rank() == empty {
		return Loaded{}, fmt.Errorf("read the latest slot: %w", cmp.Or(err, ErrNotFound))
	}
	loaded, err := e.finishRead(latest, decoder, func(err error) {
		if err == nil {
			countAsRead()
		} else {
			e.guards.note(latest.slot, guard.Event{Kind: guard.Outdated})
		}
	})
	skipped = slices.DeleteFunc(skipped, func(name string) bool { return name == latest.slot.Name })
	if err == nil && len(skipped) > 0 {
		loaded.Skipped = skipped
	}
	return loaded, err
}

// ReadLatestFailed guards every save, as a failed ReadLatest does.
func (e *Engine) ReadLatestFailed() { e.guards.noteAll(guard.LatestSought) }

// The ranks of a slot, from the last that ReadLatest takes to the first.
const (
	empty = iota
	beyondRecovery
	loadable
	unknownAge // It cannot be read, or is in a newer format, and may be the latest.
)

func (c contents) rank() int {
	switch {
	case c.save != nil:
		return loadable
	case c.unreadable || c.mark != 0 && c.damage == nil:
		return unknownAge
	case c.damage != nil:
		return beyondRecovery
	default:
		return empty
	}
}

func (c contents) outranks(other contents) bool {
	return cmp.Or(cmp.Compare(c.rank(), other.rank()), cmp.Compare(c.order(), other.order())) > 0
}

func (c contents) order() int64 {
	if c.save == nil {
		return -1
	}
	return c.save.Order()
}
