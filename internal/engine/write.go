package engine

import (
	"bytes"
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
	header format.Header
	stored []byte // Takes the place of data, once the snapshot has been encoded.
	data   []byte
	taken  uint64 // The engine's clock just before the game was asked for it.
	forced bool   // It overwrites whatever is there.
	doubt  uint64 // Engine.doubt when it was taken. Reading another slot does not make it safe.
	err    error  // Why it is still pending. Guarded by Engine.mu.
}

// Write stores the game's state, unless the slot is guarded.
func (e *Engine) Write(name string) error {
	s, err := e.slot(name)
	if err != nil {
		return err
	}
	return e.write(s, false)
}

// Replace stores the game's state, and lifts any guard.
func (e *Engine) Replace(name string) error {
	s, err := e.slot(name)
	if err != nil {
		return err
	}
	// Should a Write overtake this call, it keeps the copy in its stead.
	s.replacing.Add(1)
	defer s.replacing.Add(-1)
	return e.write(s, true)
}

func (e *Engine) write(s *state, forced bool) error {
	next, err := e.takeSnapshot(s, forced)
	if err != nil {
		return err
	}
	return s.failed("write", e.do(func() error {
		err := e.commit(next)
		if err == nil && forced {
			e.doubt.Store(0)
		}
		return err
	}))
}

func (e *Engine) takeSnapshot(s *state, forced bool) (*snapshot, error) {
	next := &snapshot{state: s, taken: e.tick(), doubt: e.doubt.Load(), forced: forced}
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
	encode, err := e.Capture(false)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if err := encode(&data); err != nil {
		return err
	}
	next.data = data.Bytes()
	next.header = format.Header{Version: e.Version, Timestamp: time.Now().UnixMilli()}
	if e.surveyed.Load() { // Otherwise the highest number is not known yet.
		next.header.Sequence = e.nextSequence()
	}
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
