package engine

import (
	"time"

	"github.com/savekit/savekit/storage"
)

// Delete removes a slot and its copies, and reports whether it held anything.
func (e *Engine) Delete(name string) (held bool, err error) {
	err = e.on("delete", name, func(s *state) error {
		_, found, loadErr := e.load(s)
		held = found || loadErr != nil
		if err := e.Storage.Transact(func(locked *storage.Storage) error { return e.remove(locked, s) }); err != nil {
			return err
		}
		e.doubt.Store(0)
		s.renewed = time.Time{}
		e.locked(func() {
			s.tracker.Accept(0)
			s.lastWrite = time.Time{}
			e.restart(s)
		})
		return nil
	})
	return held && err == nil, err
}

// remove takes the save last, so that a failure leaves it whole.
func (e *Engine) remove(locked *storage.Storage, s *state) error {
	copies, err := e.copiesOf(s)
	if err != nil {
		return err
	}
	for _, c := range copies {
		if err := locked.Remove(c.key); err != nil {
			return err
		}
	}
	if err := locked.Remove(s.key()); err != nil || s.legacy == nil {
		return err
	}
	return e.markAdopted(locked, s)
}
