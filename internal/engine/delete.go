package engine

import (
	"errors"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Delete removes a slot and its copies, and reports whether it held anything.
func (e *Engine) Delete(name string) (held bool, err error) {
	err = e.withSlot("delete", name, func(slot shelf.Slot) error {
		e.finishRename(slot) // Or its source would be left.
		return e.underLock(func() (err error) {
			if held, err = e.removeSlot(slot, ""); err == nil {
				e.guards.noteAll(guard.LatestSettled)
			}
			return err
		})
	})
	return held && err == nil, err
}

// removeSlot takes the save last, so that a failure leaves it whole.
func (e *Engine) removeSlot(slot shelf.Slot, renamedTo string) (held bool, err error) {
	if _, err := e.history.Keys(); err != nil {
		return false, err
	}
	c := e.loadOrRecover(slot) // So that the note comes after it.
	held = !c.empty()
	var noteErr error
	if held {
		noteErr = e.shelf.WriteNote(slot, renamedTo)
		if noteErr != nil && !errors.Is(noteErr, storage.ErrQuota) {
			return false, noteErr
		}
	}
	if err := e.history.Remove(slot); err != nil {
		return false, err
	}
	if err := e.store.Remove(slot.Key()); err != nil {
		return false, err
	}
	if noteErr != nil { // There may be room now.
		if err := e.shelf.WriteNote(slot, renamedTo); err != nil {
			e.reporter.Tell(slot.Name, report.Failed("tell other devices of the deletion of", slot.Name, err))
		}
	}
	if _, waiting := e.shelf.OldSave(slot); waiting {
		if err := e.shelf.MarkAdopted(slot, e.history.Put); err != nil {
			return false, err
		}
	}
	e.startAfresh(slot, guard.Event{Kind: guard.Loaded, At: e.guards.tick()})
	e.throttle.Stop(slot.Name)
	return held, nil
}

// followDeletion removes the copies of a slot that another device has deleted.
// Its note will not last, and they would then bring the slot back.
func (e *Engine) followDeletion(slot shelf.Slot) {
	_ = e.underLock(func() error { // If this fails, the next start does it.
		if e.loadValue(slot).empty() {
			e.history.CatchUp(slot, nil, false)
		}
		return nil
	})
}
