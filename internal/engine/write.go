package engine

import (
	"errors"
	"slices"
	"time"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Write stores the game's state, unless the slot is guarded.
func (e *Engine) Write(name string) error { return e.write(name, false) }

// Replace stores the game's state, and lifts any guard.
func (e *Engine) Replace(name string) error { return e.write(name, true) }

// WriteThrottled is Write, unless the slot was written less than interval ago.
func (e *Engine) WriteThrottled(name string, interval time.Duration) (written bool, err error) {
	name = shelf.Name(name)
	if e.throttle.Due(name, interval) && e.queue.Has(name) {
		_ = e.Flush() // A deferred write counts, once it is stored.
	}
	if !e.throttle.Due(name, interval) {
		return false, nil
	}
	err = e.Write(name)
	return err == nil, err
}

func (e *Engine) write(name string, replace bool) error {
	slot, err := e.shelf.Slot(name)
	if err != nil {
		return err
	}
	if replace {
		// If a later Write stores first, this Replace is skipped. That Write is then
		// of the new line too, and so keeps the old save.
		e.lines.Replacing(slot.Name, e.guards.of(slot).Reason() == guard.Conflict)
	}
	if !e.scanned.Load() { // The sequence number depends on what is there.
		if err := e.withStore(func() error { return nil }); err != nil {
			return report.Failed("write", slot.Name, err)
		}
	}
	next, err := e.takeSnapshot(slot, replace, false)
	if err == nil {
		err = e.encodeSnapshot(next, e.host.Scarce, func() {})
	}
	if err == nil {
		err = e.withStore(func() error { return e.storeSnapshot(next, func() {}) })
	}
	return report.Failed("write", slot.Name, err)
}

// storeSnapshot stores an encoded snapshot, with the copies that go with that.
func (e *Engine) storeSnapshot(next *snapshot, pause func()) error {
	if verdict := e.expectedVerdict(next); verdict.Action != guard.Store {
		return e.applyVerdict(next, verdict)
	}
	pause()
	defer host.CollectAfter(len(next.value))
	return e.underLock(func() error {
		old, continues, err := e.checkOverwrite(next)
		if err != nil {
			return err
		}
		if old.save != nil {
			e.shelf.Revive(next.slot, old.save.Header)
		}
		if old.source != fromOldSave {
			e.history.CatchUp(next.slot, old.value, old.mark != 0)
		}
		var keepErr error
		if old.mark != 0 && !continues {
			keepErr = e.history.Keep(next.slot, old.value, false)
			if keepErr != nil && !errors.Is(keepErr, storage.ErrQuota) {
				return keepErr
			}
		}
		if err := e.overwriteSlot(next); err != nil {
			return err
		}
		if old.mark == 0 || !continues {
			e.shelf.Revive(next.slot, next.header)
		}
		// Only now that the save is in may its kept copy take the room of others.
		if keepErr != nil && e.history.Keep(next.slot, old.value, true) != nil {
			e.reporter.Tell(next.slot.Name, report.Failed("keep a copy of", next.slot.Name, history.ErrNoRoom))
		}
		e.history.Record(next.slot, next.value, next.header)
		next.value = nil // So that it is collected too.
		return nil
	})
}

// overwriteSlot puts a snapshot in its slot, and remembers it only if that worked.
func (e *Engine) overwriteSlot(next *snapshot) error {
	slot, mark := next.slot, guard.MarkOf(next.value, true)
	if err := e.history.PutSave(slot, next.value, next.Replace); err != nil {
		if next.line != nil { // Anything else is not the running game's to overwrite, should it turn up.
			e.guards.note(slot, guard.Event{Kind: guard.StoreFailed, Value: mark})
		}
		return err
	}
	e.keepSource(slot)
	e.shelf.Saw(slot, next.header)
	e.guards.note(slot, guard.Event{Kind: guard.Stored, Value: mark, At: next.Taken})
	if next.line == nil {
		e.startAfresh(slot, guard.Event{Kind: guard.Imported, Value: mark, At: e.guards.tick()})
	} else if next.Replace {
		e.guards.noteAll(guard.LatestSettled)
		e.guards.noteAll(guard.NewGame)
	}
	e.lines.Holds(slot.Name, next.line, next.header)
	e.queue.DropFailed(slot.Name, next.Taken)
	e.reporter.Forget(slot.Name)
	e.throttle.Start(slot.Name)
	if !slices.Contains(e.late.written, slot.Key()) {
		e.late.written = append(e.late.written, slot.Key())
	}
	// A game that chose to save in memory need not be told.
	if !e.late.saved && !e.host.Temporary && e.watch.Status() == host.Temporary {
		e.reporter.Tell(slot.Name, ErrTemporary)
	}
	e.late.saved = true
	if _, waiting := e.shelf.OldSave(slot); waiting {
		_ = e.shelf.MarkAdopted(slot, e.history.Put) // If this fails, the next start does it.
	}
	return nil
}
