package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// commit stores a snapshot, with the copies that go with that.
func (e *Engine) commit(next *snapshot) error {
	if next.taken < next.landed {
		return nil // A newer state is there already.
	}
	if next.taken < next.loaded {
		e.mu.Lock()
		defer e.mu.Unlock()
		return e.refuse(next.state, slot.GuardError{Guard: slot.Conflict})
	}
	if next.stored == nil {
		if next.header.Sequence == 0 {
			next.header.Sequence = e.nextSequence()
		}
		next.stored, next.data = e.encode(next.state, next.header, next.data), nil
	}
	return e.Storage.Transact(func(locked *storage.Storage) error {
		old, err := e.inspect(next)
		if err != nil {
			return err
		}
		if old.precious {
			if err = e.keep(locked, next.state, old.stored, locked.SaveBytes); err != nil && !errors.Is(err, storage.ErrQuota) {
				return err
			}
		}
		if err := e.store(locked, next); err != nil {
			return err
		}
		// Only now that the save is in may its kept copy take the room of others.
		makingRoom := func(key string, value []byte) error { return e.put(locked, key, value, nil) }
		if err != nil && e.keep(locked, next.state, old.stored, makingRoom) != nil {
			e.locked(func() { e.report(next.state, next.failed("keep a copy of", errGaveWay)) })
		}
		e.backUp(locked, next, old)
		return nil
	})
}

// A predecessor is what a write is about to overwrite.
type predecessor struct {
	stored   []byte
	good     bool // It is fit for a routine backup.
	precious bool // It is owed a kept copy.
}

// inspect returns what next would overwrite, or the reason why it must not.
func (e *Engine) inspect(next *snapshot) (old predecessor, err error) {
	if next.forced && e.NoBackups {
		return old, nil
	}
	stored, found, err := e.load(next.state)
	if err != nil && next.forced {
		return old, fmt.Errorf("no copy can be kept of what the slot holds; try again, or delete it: %w", err)
	} else if err != nil {
		return old, err
	}
	old = predecessor{stored: stored, good: found, precious: found && (next.forced || next.replacing.Load() > 0)}
	mark := slot.MarkOf(stored, found)
	if found && mark != next.verified {
		save, err := e.parse(stored)
		if err == nil {
			_, err = e.open(save)
		}
		old.good = err == nil
		old.precious = old.precious || !old.good || save.Version != e.Version || !e.hasRead
	}
	if next.forced {
		return old, nil
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if next.guard() == nil && found && next.landed < max(next.doubt, e.doubt.Load()) {
		return old, e.refuse(next.state, slot.GuardError{Guard: slot.ReadFailed})
	}
	if next.tracker.Check(mark) == nil && found && !old.good && mark != next.recovered {
		next.tracker.Raise(slot.Rejected)
	}
	return old, e.refuse(next.state, next.guard())
}

// store puts a snapshot in its slot, and remembers it only if that worked.
func (e *Engine) store(locked *storage.Storage, next *snapshot) error {
	mark := slot.MarkOf(next.stored, true)
	err := e.put(locked, next.key(), next.stored, next)
	if err != nil {
		e.locked(func() { next.tracker.Tried(mark) })
		return err
	}
	if next.landed = next.taken; next.header.Version == e.Version {
		next.verified = mark
	}
	if next.legacy != nil {
		_ = e.markAdopted(locked, next.state) // If this fails, Delete or the next start does it.
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	next.tracker.Accept(mark)
	next.warned, next.lastWrite = "", time.Now()
	if waiting := e.pending[next.state]; waiting != nil && waiting.taken <= next.taken {
		delete(e.pending, next.state)
	}
	return nil
}

func (e *Engine) encode(s *state, h format.Header, data []byte) []byte {
	h.Game, h.Slot = e.Key, s.name
	return format.Encode(h, data, e.Secret, e.host.Scarce)
}
