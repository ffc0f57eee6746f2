package engine

import (
	"errors"
	"fmt"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// expectedVerdict gives the verdict on a snapshot if its slot is as it was last seen.
func (e *Engine) expectedVerdict(next *snapshot) guard.Verdict {
	state := e.guards.of(next.slot)
	return state.Decide(next.Write, guard.Held{Mark: state.Seen()})
}

// checkOverwrite returns what a snapshot would overwrite and whether it continues
// that, or the reason why it must not be stored.
func (e *Engine) checkOverwrite(next *snapshot) (old contents, continues bool, err error) {
	if next.Replace && e.NoBackups {
		return old, false, nil
	}
	old = e.loadValue(next.slot)
	switch {
	case old.unreadable && next.Replace:
		return old, false, fmt.Errorf("no copy can be kept of what the slot holds; try again, or delete it: %w", old.err)
	case errors.Is(old.err, host.ErrArriving): // The game cannot have seen that.
		return old, false, e.applyVerdict(next, guard.Verdict{Action: guard.Raise, Reason: guard.Conflict})
	case old.unreadable:
		return old, false, old.err
	}
	// If the game has loaded or saved the value, only its mark needs checking.
	continues = !next.Replace && e.lines.Continues(next.slot.Name, next.line)
	if !continues {
		old = e.parseSave(old)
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
	if err = e.applyVerdict(next, e.guards.of(next.slot).Decide(next.Write, held)); err == nil {
		e.guards.note(next.slot, guard.Event{Kind: guard.Allowed, Value: old.mark})
	}
	return old, continues, err
}

// applyVerdict returns a verdict's error, and tells OnError of it.
func (e *Engine) applyVerdict(next *snapshot, verdict guard.Verdict) error {
	if verdict.Action == guard.Raise {
		e.guards.note(next.slot, raised(verdict.Reason))
	}
	err := refusal(verdict)
	e.reporter.Warn(next.slot.Name, report.Failed("write", next.slot.Name, err))
	return err
}

// reportRefusal tells OnError of a guard. If storage is blocked, that is why the read
// failed, so it reports that as well, except on a frame, which must not wait for a disk.
func (e *Engine) reportRefusal(slot shelf.Slot, refusal error, onFrame bool) error {
	if !onFrame {
		if _, _, err := e.store.LoadBytes(slot.ShortStem); errors.Is(err, storage.ErrUnavailable) {
			refusal = fmt.Errorf("%w; and %w", errors.Unwrap(err), refusal)
		}
	}
	e.reporter.Warn(slot.Name, report.Failed("write", slot.Name, refusal))
	e.reporter.Deliver()
	return refusal
}

func raised(reason guard.Reason) guard.Event { return guard.Event{Kind: guard.Raised, Reason: reason} }

func refusal(v guard.Verdict) error {
	if v.Reason == guard.None {
		return nil
	}
	return slot.GuardError{Guard: slot.Guard(v.Reason)}
}
