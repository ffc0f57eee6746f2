package engine

import (
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// withStore runs an operation on the store, after whatever is pending. It then
// waits for any save of that operation which the store has yet to finish.
func (e *Engine) withStore(operation func() error) error {
	var written []string
	err := e.queue.Do(func() error {
		if err := e.scanOnce(false); err != nil {
			return err
		}
		e.late.written = nil
		defer func() { written = e.late.written }()
		return operation()
	})
	for _, key := range written {
		if err == nil {
			err = e.watch.Wait(key)
		}
	}
	return err
}

// withSlot is withStore for an operation on one slot. It names both in the error.
func (e *Engine) withSlot(verb, name string, operation func(shelf.Slot) error) error {
	slot, err := e.shelf.Slot(name)
	if err != nil {
		return err
	}
	return report.Failed(verb, slot.Name, e.withStore(func() error { return operation(slot) }))
}

// underLock runs change while other processes are kept out of the store.
func (e *Engine) underLock(change func() error) error {
	return e.Storage.Transact(func(*storage.Storage) error {
		e.history.ForgetListing()
		e.history.RelistIfMoved()
		return change()
	})
}

// scanOnce begins each use of the store. Until it has succeeded once, it adopts
// old saves and looks into every slot. At the game's start it also notes what each
// slot holds, which tells later whether someone else has written it since.
func (e *Engine) scanOnce(atStart bool) error {
	e.history.ForgetListing()
	if e.scanned.Load() {
		return nil
	}
	if err := e.adoptZxKit(); err != nil {
		return err
	}
	err := e.eachSlot(func(c contents) {
		// A slot that cannot be read stays unseen, and so cannot be overwritten.
		if atStart && c.mark != 0 {
			e.guards.note(c.slot, guard.Event{Kind: guard.Found, Value: c.mark})
		}
	})
	e.scanned.Store(err == nil)
	return err
}

// eachSlot looks into every slot. After that, the next save will be the latest.
func (e *Engine) eachSlot(visit func(contents)) error {
	slots, err := e.slots()
	if err != nil {
		return err
	}
	var deleted []shelf.Slot
	for _, slot := range slots {
		c := e.loadOrRecover(slot)
		visit(c)
		if c.empty() && !e.NoBackups {
			deleted = append(deleted, slot)
		}
	}
	if !e.scanned.Load() {
		keys, _ := e.history.Keys() // slots has just listed them.
		e.shelf.FollowNotes(keys)
	}
	for _, slot := range deleted {
		e.followDeletion(slot)
	}
	return nil
}
