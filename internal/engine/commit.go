package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/storage"
)

// commit stores an encoded snapshot, with the copies that go with that.
func (e *Engine) commit(next *snapshot, pause func()) error {
	if verdict := e.foresee(next); verdict.Action != guard.Store {
		return e.obey(next, verdict)
	}
	pause()
	defer collectAfter(len(next.value))
	return e.locked(func() error {
		old, continues, err := e.predecessor(next)
		if err != nil {
			return err
		}
		if old.save != nil {
			e.shelf.Revive(next.slot, old.save.Header)
		}
		if old.source != fromOldSave {
			e.history.Follow(next.slot, old.value, old.mark != 0)
		}
		var keepErr error
		if old.mark != 0 && !continues {
			keepErr = e.history.Keep(next.slot, old.value, false)
			if keepErr != nil && !errors.Is(keepErr, storage.ErrQuota) {
				return keepErr
			}
		}
		if err := e.overwrite(next); err != nil {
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
		next.value = nil
		return nil
	})
}

// predecessor returns what a snapshot would overwrite and whether it continues
// that, or the reason why it must not be stored.
func (e *Engine) predecessor(next *snapshot) (old contents, continues bool, err error) {
	if next.Replace && e.NoBackups {
		return old, false, nil
	}
	old = e.fetch(next.slot)
	if old.unreadable && next.Replace {
		return old, false, fmt.Errorf("no copy can be kept of what the slot holds; try again, or delete it: %w", old.err)
	} else if errors.Is(old.err, host.ErrArriving) { // The game cannot have seen that.
		return old, false, e.obey(next, guard.Verdict{Action: guard.Raise, Reason: guard.Conflict})
	} else if old.unreadable {
		return old, false, old.err
	}
	// If the game has loaded or saved the value, only its mark needs checking.
	continues = !next.Replace && e.lines.Continues(next.slot.Name, next.line)
	if !continues {
		old = e.parse(next.slot, old)
	}
	if next.Replace {
		return old, false, nil
	}

	held := guard.Held{Mark: old.mark}
	if old.mark == 0 {
		if held.Deleted, err = e.shelf.Deleted(next.slot); err != nil {
			return old, false, err
		}
	} else if !continues {
		held.Unusable = old.save == nil || !e.history.Usable(old.save)
	}
	if err = e.obey(next, e.guards.of(next.slot).Decide(next.Write, held)); err == nil {
		e.guards.note(next.slot, guard.Event{Kind: guard.Allowed, Value: old.mark})
	}
	return old, continues, err
}

// obey returns a verdict's error, and tells OnError of it.
func (e *Engine) obey(next *snapshot, verdict guard.Verdict) error {
	if verdict.Action == guard.Raise {
		e.guards.note(next.slot, raised(verdict.Reason))
	}
	err := refusal(verdict)
	e.reporter.Warn(next.slot.Name, report.Failed("write", next.slot.Name, err))
	return err
}

// overwrite puts a snapshot in its slot, and remembers it only if that worked.
func (e *Engine) overwrite(next *snapshot) error {
	slot, mark := next.slot, guard.MarkOf(next.value, true)
	if err := e.history.PutSave(slot, next.value, next.Replace); err != nil {
		if next.line != nil { // Anything else is not the running game's to overwrite, should it turn up.
			e.guards.note(slot, guard.Event{Kind: guard.StoreFailed, Value: mark})
		}
		return err
	}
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
