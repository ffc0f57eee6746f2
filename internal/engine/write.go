package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// A snapshot is a state on its way into a slot.
type snapshot struct {
	*state
	header  format.Header
	stored  []byte // Takes the place of data, once the snapshot has been encoded.
	data    []byte
	taken   uint64 // The engine's clock just before the game was asked for it.
	forced  bool   // It overwrites whatever is there.
	doubted bool   // It was taken after ReadLatest failed. Reading another slot does not make it safe.
	err     error  // Why it is still pending. Guarded by Engine.mu.
}

// Write stores the game's state, unless the slot is guarded.
func (e *Engine) Write(name string) error { return e.write(name, false) }

// Replace stores the game's state, and lifts any guard.
func (e *Engine) Replace(name string) error { return e.write(name, true) }

func (e *Engine) write(name string, forced bool) error {
	next, err := e.takeSnapshot(name, forced)
	if err != nil {
		return err
	}
	return next.failed("write", e.do(func() error {
		err := e.commit(next)
		if err == nil && forced {
			e.doubt = 0
		}
		return err
	}))
}

func (e *Engine) takeSnapshot(name string, forced bool) (*snapshot, error) {
	s, err := e.slot(name)
	if err != nil {
		return nil, err
	}
	next := &snapshot{state: s, taken: e.tick(), forced: forced}
	if !forced {
		if err := e.refuseEarly(s); err != nil {
			return nil, s.failed("write", err)
		}
	}
	if err := call(func() error { return e.fill(next) }); err != nil {
		return nil, s.failed("write", fmt.Errorf("%w: %w", ErrSerialize, err))
	}
	return next, s.failed("write", format.CheckSize(next.data))
}

func (e *Engine) fill(next *snapshot) (err error) {
	if next.data, err = e.Encode(); err != nil {
		return err
	}
	next.header = format.Header{Version: e.Version, Timestamp: time.Now().UnixMilli(), Sequence: e.nextSequence()}
	if e.Summary != nil {
		if next.header.Summary, err = e.Summary(); err != nil {
			return err
		}
	}
	return format.CheckSummary(next.header.Summary)
}

// nextSequence follows the wall clock, but never backwards.
func (e *Engine) nextSequence() int64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sequence = max(e.sequence+1, time.Now().UnixMilli())
	return e.sequence
}

// refuseEarly spares the game from serializing for a slot known to be guarded.
func (e *Engine) refuseEarly(s *state) (refusal error) {
	if e.locked(func() { refusal = s.guard() }); refusal == nil {
		return nil
	}
	// Blocked storage fails the read that raises the guard, and is the real news.
	if _, _, err := e.Storage.LoadBytes(s.markerKey()); errors.Is(err, storage.ErrUnavailable) {
		refusal = fmt.Errorf("%w; and %w", errors.Unwrap(err), refusal)
	}
	defer e.deliver()
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.refuse(s, refusal)
}

// guard must be called with mu held.
func (s *state) guard() error {
	if s.reading > 0 {
		return slot.GuardError{Guard: slot.ReadFailed}
	}
	return s.tracker.Err()
}

// refuse returns a guard's error, which may be nil, and warns of it. It
// must be called with mu held.
func (e *Engine) refuse(s *state, refusal error) error {
	e.warn(s, s.failed("write", refusal))
	return refusal
}

// warn reports an error that may well recur on every frame, unless it has just
// been reported. It must be called with mu held.
func (e *Engine) warn(s *state, err error) {
	if err != nil && err.Error() != s.warned {
		s.warned = err.Error()
		e.report(s, err)
	}
}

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
		next.stored, next.data = e.encode(next.state, next.header, next.data), nil
	}
	return e.Storage.Transact(func(locked *storage.Storage) error {
		old, err := e.inspect(next)
		if err != nil {
			return err
		}
		if old.precious {
			if err = e.keep(locked, next.state, old.stored); err != nil && !errors.Is(err, storage.ErrQuota) {
				return err
			}
		}
		if err := e.store(locked, next); err != nil {
			return err
		}
		if err != nil {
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
	old = predecessor{stored: stored, good: found, precious: found && next.forced}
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
	next.doubted = next.doubted || found && next.landed < e.doubt
	if next.guard() == nil && next.doubted {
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
	return format.Encode(h, data, e.Secret, e.origin != nil)
}
