// Package slot keeps one value, such as a game's settings, and guards it
// against being overwritten by mistake.
//
// A failed read does not mean that nothing is saved, so it never leads to an
// overwrite. Nor does a write from a tab or process that has not seen the
// latest value.
package slot

import (
	"fmt"
	"sync"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/storage"
)

// An Outcome says what a successful [Slot.Write] did. It is zero after an
// error.
type Outcome int

const (
	// Written means that the text was stored.
	Written Outcome = iota + 1
	// Unchanged means that the store already held the text.
	Unchanged
)

// A Slot is one guarded key of a store. It is safe for concurrent use.
type Slot struct {
	store *storage.Storage
	key   string

	mu    sync.Mutex
	state guard.State
}

// New returns the slot for a key. It does not touch the store.
func New(store *storage.Storage, key string) *Slot {
	return &Slot{store: store, key: key}
}

// Load adopts the stored value. A failure guards the slot. Success lifts
// [ReadFailed] and [Conflict], and [Rejected] only if the text has changed.
func (s *Slot) Load() (text string, found bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text, found, err = s.store.Load(s.key); err != nil {
		s.raise(guard.ReadFailed)
		return "", false, err
	}
	s.note(guard.Saw, guard.MarkOf([]byte(text), found))
	return text, found, nil
}

// Reject says that the game could not use what it loaded, and guards it.
func (s *Slot) Reject() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raise(guard.Rejected)
}

// Write stores text, unless the slot is guarded or holds a value that it has
// not seen: then the error matches [ErrGuarded]. If the stored value cannot be
// read for that check, this write alone fails.
func (s *Slot) Write(text string) (Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusal(); err != nil {
		return 0, err
	}
	outcome := Written
	err := s.store.Transact(func(locked *storage.Storage) error {
		stored, found, err := locked.LoadBytes(s.key)
		if err != nil {
			return err
		}
		mark := guard.MarkOf(stored, found)
		if verdict := s.state.Decide(guard.Write{}, guard.Held{Mark: mark}); verdict.Action != guard.Store {
			s.raise(verdict.Reason)
			return s.refusal()
		}
		// After a failed write the text may be there without being durable.
		if found && string(stored) == text && !s.state.Unsure() {
			outcome = Unchanged
			return nil
		}
		s.note(guard.Allowed, mark)
		return s.save(locked, text)
	})
	if err != nil {
		return 0, err
	}
	return outcome, nil
}

// Replace stores text whatever the slot holds, for a player who chose to start
// over. Success lifts any guard.
func (s *Slot) Replace(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save(s.store, text)
}

// Guard returns the guard in force.
func (s *Slot) Guard() Guard {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Guard(s.state.Reason())
}

func (s *Slot) save(store *storage.Storage, text string) error {
	mark := guard.MarkOf([]byte(text), true)
	if err := store.Save(s.key, text); err != nil {
		s.note(guard.StoreFailed, mark)
		return err
	}
	s.note(guard.Stored, mark)
	return nil
}

func (s *Slot) note(kind guard.Kind, value guard.Mark) {
	s.state = s.state.After(guard.Event{Kind: kind, Value: value})
}

func (s *Slot) raise(reason guard.Reason) {
	s.state = s.state.After(guard.Event{Kind: guard.Raised, Reason: reason})
}

func (s *Slot) refusal() error {
	if reason := s.state.Reason(); reason != guard.None {
		return fmt.Errorf("write %q: %w", s.key, GuardError{Guard(reason)})
	}
	return nil
}
