package engine

import (
	"slices"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// removeRenamed ends a Rename, unless someone has written the source meanwhile.
func (e *Engine) removeRenamed(source contents, target shelf.Slot) error {
	e.finishRename(source.slot)
	return e.underLock(func() error {
		now := e.loadValue(source.slot)
		if now.unreadable {
			return now.err
		}
		if now.mark != source.mark {
			return refusal(guard.Verdict{Reason: guard.Conflict})
		}
		if source.damage != nil {
			if err := e.history.Keep(source.slot, now.value, false); err != nil {
				return err
			}
		}
		e.history.CatchUp(source.slot, source.value, true)
		if err := e.history.MoveCopies(source.slot, target, source.value); err != nil {
			return err
		}
		_, err := e.removeSlot(source.slot, target.Name)
		return err
	})
}

// In a browser, a large save is safe only some time after it was written. A
// Rename then returns with its source still in the store, and ends later.

// finishRename ends the Rename that waits for a slot, if there is one.
func (e *Engine) finishRename(target shelf.Slot) {
	source, waiting := e.late.renames[target.Key()]
	delete(e.late.renames, target.Key())
	if waiting && e.loadValue(target).mark != 0 {
		e.reporter.Warn(source.slot.Name, report.Failed("rename", source.slot.Name, e.removeRenamed(source, target)))
	}
}

// keepSource calls off the removal of a renamed slot, which has a new save now.
func (e *Engine) keepSource(slot shelf.Slot) {
	for target, source := range e.late.renames {
		if source.slot.Key() == slot.Key() {
			delete(e.late.renames, target)
		}
	}
}

// slots returns the game's slots, less those that are only waiting to be removed.
func (e *Engine) slots() ([]shelf.Slot, error) {
	slots, err := e.history.Slots()
	for target, source := range e.late.renames {
		slots = slices.DeleteFunc(slots, func(slot shelf.Slot) bool { return slot.Key() == source.slot.Key() && e.watch.Pending(target) })
	}
	return slots, err
}
