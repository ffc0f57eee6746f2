package engine

import (
	"cmp"
	"fmt"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
)

// Loaded describes a successful read.
type Loaded struct {
	// Slot is the slot that was loaded.
	Slot string
	// Recovered means that the slot was damaged, and a backup was loaded in its
	// place. Tell the player: some progress may be gone.
	Recovered bool
	// Skipped names the damaged slots that ReadLatest passed over.
	Skipped []string
	Dropped []string
	// Info describes the save that was loaded, before any migration.
	Info Info
}

// A finding is what a read learns of a slot before the game sees any of it.
type finding struct {
	*state
	mark       slot.Mark    // Of what the slot holds.
	unreadable bool         // The store failed.
	damaged    bool         // Then stored and save, if set, are a backup's.
	stored     []byte       // The bytes of save.
	save       *format.Save // Nil if there is nothing to load, and then err says why.
	err        error
}

func (e *Engine) examine(s *state) finding {
	f := finding{state: s}
	var found bool
	if f.stored, found, f.err = e.load(s); f.err != nil || !found {
		f.unreadable, f.err = f.err != nil, cmp.Or(f.err, ErrNotFound)
		return f
	}
	f.mark = slot.MarkOf(f.stored, true)
	f.save, f.err = e.parse(f.stored)
	if f.damaged = format.Damaged(f.err); f.damaged {
		if backup, err := e.newestGoodCopy(s); err != nil {
			f.unreadable, f.err = true, fmt.Errorf("the save is damaged, and a backup is out of reach: %w", err)
		} else if backup != nil {
			f.stored, f.save, f.err = backup.stored, backup.save, nil
		}
	}
	return f
}

// Read loads one slot.
func (e *Engine) Read(name string, decoder Decoder) (Loaded, error) {
	s, err := e.slot(name)
	if err != nil {
		return Loaded{}, err
	}
	var f finding
	if err := e.do(func() error {
		f = e.examine(s)
		e.locked(func() { s.reading++ })
		return nil
	}); err != nil {
		e.Doubt(name)
		return Loaded{}, s.failed("read", err)
	}
	return e.finishRead(f, nil, decoder)
}

// finishRead hands f to the game, and sets the guards by how that went. The
// slots in also count as read if it went well.
func (e *Engine) finishRead(f finding, also []finding, decoder Decoder) (Loaded, error) {
	var dropped []string
	if f.save != nil {
		dropped, f.err = e.use(f.save, decoder)
	}
	e.io.Lock()
	defer e.io.Unlock()
	if f.err == nil {
		e.hasRead = true
		e.doubt.Store(0)
		if f.damaged {
			f.mark = e.heal(f)
		} else if f.save.Version == e.Version {
			f.verified = f.mark
		}
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	f.reading--
	switch {
	case f.unreadable:
		f.tracker.Raise(slot.ReadFailed)
	case f.err != nil && f.mark != 0:
		f.tracker.Saw(f.mark)
		f.tracker.Raise(slot.Rejected)
	default:
		f.tracker.Accept(f.mark)
		e.restart(f.state)
	}
	if f.err != nil {
		return Loaded{}, f.failed("read", f.err)
	}
	e.countAsRead(also)
	return Loaded{Slot: f.name, Recovered: f.damaged, Dropped: dropped, Info: describe(f.name, f.stored, f.save, nil)}, nil
}

// restart outdates every snapshot of s taken so far. Both locks must be held.
func (e *Engine) restart(s *state) {
	s.loaded, s.warned = e.tick(), ""
	delete(e.pending, s)
}

// Doubt guards a slot as a failed Read does. It stands for a read made before
// there was an engine.
func (e *Engine) Doubt(name string) {
	if s, err := e.slot(name); err == nil {
		e.locked(func() { s.tracker.Raise(slot.ReadFailed) })
	}
}

// Peek decodes a slot, and changes nothing.
func (e *Engine) Peek(name string, decoder Decoder) error {
	var s *state
	var save *format.Save
	if err := e.on("peek at", name, func(found *state) error {
		s = found
		stored, err := e.mustLoad(s)
		if err == nil {
			save, err = e.parse(stored)
		}
		return err
	}); err != nil {
		return err
	}
	_, err := e.use(save, decoder)
	return s.failed("peek at", err)
}
