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
	var found search
	var r reading
	err := e.withStore(func() (err error) {
		if found, err = e.searchLatest(); err != nil {
			return err
		}
		if found.latest.rank() == empty {
			now := e.guards.tick()
			e.guards.noteAll(guard.LatestSettled)
			e.countAsRead(found.others, now)
			return nil
		}
		e.ReadLatestFailed() // Until it has succeeded.
		r = e.beginRead(found.latest)
		return nil
	})
	if err != nil {
		e.ReadLatestFailed()
	}
	if err != nil || found.latest.rank() == empty {
		return Loaded{}, fmt.Errorf("read the latest slot: %w", cmp.Or(err, ErrNotFound))
	}
	loaded, err := e.finishRead(r, decoder, func(err error) {
		if err == nil {
			e.countAsRead(found.others, r.began)
		} else {
			e.guards.note(r.slot, guard.Event{Kind: guard.Outdated})
		}
	})
	if err == nil {
		loaded.Skipped = found.damaged
	}
	return loaded, err
}

// A search is what ReadLatest has found in all the slots.
type search struct {
	latest  contents
	others  map[shelf.Slot]guard.Event // What each other slot's guard hears if the read succeeds.
	damaged []string                   // Those of the others that are.
}

func (e *Engine) searchLatest() (search, error) {
	s := search{others: map[shelf.Slot]guard.Event{}}
	for _, slot := range e.guards.known() {
		if state := e.guards.of(slot); state.Seen() != 0 || state.Reason() != guard.None {
			s.others[slot] = guard.Event{Kind: guard.Saw} // It is empty, unless it is listed below.
		}
	}
	err := e.eachSlot(func(c contents) {
		if c.outranks(s.latest) {
			c, s.latest = s.latest, c
		}
		e.passOver(&s, c)
	})
	delete(s.others, s.latest.slot)
	slices.Sort(s.damaged)
	return s, err
}

// passOver notes a slot that is not the latest.
func (e *Engine) passOver(s *search, c contents) {
	if c.mark == 0 {
		return
	}
	s.others[c.slot] = guard.Event{Kind: guard.Saw, Value: c.mark}
	if c.damage != nil {
		s.damaged = append(s.damaged, c.slot.Name)
		if !e.NoBackups { // The next write there keeps the damage.
			s.others[c.slot] = guard.Event{Kind: guard.Loaded, Value: c.mark}
		}
	}
	if c.save == nil {
		return
	}
	// A rollback may be why it is not the latest, and Loaded cannot say so.
	if id := e.history.Ahead(c.slot, c.save, c.value); id != "" {
		e.reporter.Once(c.slot.Name, fmt.Errorf("slot %q: %w; restore its backup %s to go back", c.slot.Name, ErrRolledBack, id))
	}
}

func (e *Engine) countAsRead(slots map[shelf.Slot]guard.Event, at guard.Tick) {
	for slot, event := range slots {
		event.At = at
		e.startAfresh(slot, event)
	}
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
