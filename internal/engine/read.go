package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// Loaded describes a successful read. Package profile documents its members.
type Loaded struct {
	Slot      string
	Recovered bool
	Ahead     string
	Skipped   []string
	Dropped   []string
	Info      Info
}

// A reading is a read that has looked into its slot, and has yet to hand the
// save to the game.
type reading struct {
	contents
	began guard.Tick
	line  *history.Line // That the save starts.
}

func (e *Engine) beginRead(c contents) reading {
	e.guards.note(c.slot, guard.Event{Kind: guard.ReadBegan})
	return reading{contents: c, began: e.guards.tick()}
}

// Read loads one slot.
func (e *Engine) Read(name string, decoder Decoder) (Loaded, error) {
	var r reading
	if err := e.withSlot("read", name, func(slot shelf.Slot) error {
		c := e.loadOrRecover(slot)
		if c.empty() { // Another process may have left copies since the last listing.
			if _, err := e.history.Keys(); err != nil {
				return err
			}
			c = e.loadOrRecover(slot)
		}
		r = e.beginRead(c)
		return nil
	}); err != nil {
		e.ReadFailed(name)
		return Loaded{}, err
	}
	return e.finishRead(r, decoder, func(err error) {
		if errors.Is(err, format.ErrVersionUnsupported) {
			e.guards.note(r.slot, guard.Event{Kind: guard.Outdated})
		}
	})
}

// ReadFailed guards a slot as a failed Read does.
func (e *Engine) ReadFailed(name string) {
	if slot, err := e.shelf.Slot(name); err == nil {
		e.guards.note(slot, raised(guard.ReadFailed))
	}
}

// finishRead hands a save to the game, and sets the guard by how that went. It
// then passes the outcome to after, before any write can come between.
func (e *Engine) finishRead(r reading, decoder Decoder, after func(error)) (loaded Loaded, err error) {
	var dropped []string
	if r.save != nil {
		var undo func()
		r.line, undo = e.lines.Loading(r.save.Header)
		if dropped, r.err = e.decodeSave(r.save, decoder); r.err != nil {
			undo()
		}
	}
	err = e.queue.Hold(func() error {
		defer e.guards.note(r.slot, guard.Event{Kind: guard.ReadEnded})
		switch {
		case r.unreadable:
			e.guards.note(r.slot, raised(guard.ReadFailed))
		case r.mark == 0:
			e.startAfresh(r.slot, guard.Event{Kind: guard.Loaded, At: r.began})
		case r.err != nil:
			e.guards.note(r.slot, guard.Event{Kind: guard.Saw, Value: r.mark}, raised(guard.Rejected))
		default:
			loaded = e.acceptLoad(r, dropped)
		}
		after(r.err)
		return r.err
	})
	return loaded, report.Failed("read", r.slot.Name, err)
}

// acceptLoad does all that follows from the game having loaded a save.
func (e *Engine) acceptLoad(r reading, dropped []string) Loaded {
	name, recovered := r.slot.Name, r.source == fromHistory
	if errors.Is(r.damage, format.ErrEdited) {
		e.reporter.Tell(name, report.Failed("load a backup in place of", name, r.damage))
	}
	changed := r.source == fromSlot && (!e.history.IsUpToDate(r.slot, r.value) || e.shelf.Contradicts(r.slot, r.save.Header))
	if recovered || changed || len(dropped) > 0 {
		// Whatever fails in here is left to the next write.
		_ = e.underLock(func() error { return e.mendSlot(&r, len(dropped) > 0) })
	}
	e.startAfresh(r.slot, guard.Event{Kind: guard.Loaded, Value: r.mark, At: r.began})
	e.guards.noteAll(guard.LatestSettled)

	header := r.save.Header
	if !e.history.SavedHere(r.slot) {
		header.From = header.Sequence
	}
	// The next save continues this one only if it will hold all of it.
	if r.damage == nil && len(dropped) == 0 && header.Version == e.Version {
		e.lines.Holds(name, r.line, header)
	}
	if len(dropped) > 0 {
		e.reporter.Once(name, report.Failed("read", name, fmt.Errorf("%w: %.300s; raise the version and migrate", ErrDropped, strings.Join(dropped, ", "))))
	}
	return Loaded{
		Slot: name, Recovered: recovered, Dropped: dropped,
		Ahead: e.history.Ahead(r.slot, r.save, r.value), Info: describe(name, r.value, r.save, nil),
	}
}

// mendSlot brings a slot and its history up to date with what was loaded, unless
// someone has written the slot meanwhile. It leaves r as the slot then is.
func (e *Engine) mendSlot(r *reading, dropped bool) error {
	now := e.loadValue(r.slot)
	if now.mark != r.mark {
		return now.err
	}
	if r.damage != nil {
		if err := e.history.Keep(r.slot, now.value, false); err != nil {
			return err
		}
	}
	if r.source == fromHistory {
		err := e.store.SaveBytes(r.slot.Key(), r.value)
		mended := guard.MarkOf(r.value, true)
		if err == nil || e.loadValue(r.slot).mark == mended { // Even a write that fails may be stored.
			r.mark, r.damage = mended, nil
		}
	}
	e.shelf.Revive(r.slot, r.save.Header)
	e.history.CatchUp(r.slot, r.value, true)
	if dropped {
		return e.history.KeepPartial(r.slot, r.value)
	}
	return nil
}

// startAfresh notes an event after which a slot's past failures no longer count.
func (e *Engine) startAfresh(slot shelf.Slot, event guard.Event) {
	e.guards.note(slot, event)
	e.lines.Holds(slot.Name, nil, format.Header{})
	e.queue.DropFailed(slot.Name, event.At)
	e.reporter.Forget(slot.Name)
}

// Peek decodes a slot, and changes nothing.
func (e *Engine) Peek(name string, decoder Decoder) error {
	var c contents
	if err := e.withSlot("peek at", name, func(slot shelf.Slot) error { c = e.loadSave(slot); return c.err }); err != nil {
		return err
	}
	_, err := e.decodeSave(c.save, decoder)
	return report.Failed("peek at", shelf.Name(name), err)
}
