// Package report carries failures to a game's OnError: under no lock, and
// without repeating one that recurs on every frame.
package report

import (
	"fmt"
	"sync"
)

// A Reporter holds what OnError has yet to hear, and what it has heard. It is
// safe for concurrent use.
type Reporter struct {
	onError func(slot string, err error) error
	log     func(error)

	mu      sync.Mutex
	waiting []report
	warned  map[string]string // By slot, the failure that was reported last.
	told    map[string]bool   // The subjects that have been reported once.
}

type report struct {
	slot string
	err  error
}

// New returns a Reporter that logs what onError, which may be nil, cannot take.
func New(onError func(slot string, err error) error, log func(error)) *Reporter {
	return &Reporter{onError: onError, log: log, warned: map[string]string{}, told: map[string]bool{}}
}

// Tell queues an error for Deliver.
func (r *Reporter) Tell(slot string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting = append(r.waiting, report{slot, err})
}

// Warn is Tell, unless err is nil or the slot's last warning was the same.
func (r *Reporter) Warn(slot string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil && err.Error() != r.warned[slot] {
		r.warned[slot] = err.Error()
		r.waiting = append(r.waiting, report{slot, err})
	}
}

// Forget lets Warn repeat itself, because the slot has worked since.
func (r *Reporter) Forget(slot string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.warned, slot)
}

// Once is Tell, unless the same was ever told through Once.
func (r *Reporter) Once(slot string, err error) { r.OnceOf(err.Error(), slot, err) }

// OnceOf is Tell, unless anything was ever told of that subject.
func (r *Reporter) OnceOf(subject, slot string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.told[subject] {
		r.told[subject] = true
		r.waiting = append(r.waiting, report{slot, err})
	}
}

// Deliver calls OnError. The caller must hold no lock.
func (r *Reporter) Deliver() {
	r.mu.Lock()
	waiting := r.waiting
	r.waiting = nil
	r.mu.Unlock()
	for _, w := range waiting {
		if r.onError == nil {
			r.log(w.err)
		} else if err := Catch(func() error { return r.onError(w.slot, w.err) }); err != nil {
			r.log(fmt.Errorf("%w (and OnError failed: %w)", w.err, err))
		}
	}
}

// Catch runs the game's code, and turns a panic into an error.
func Catch(callback func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w", cause)
		default:
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return callback()
}

// Failed names the operation and the slot in an error, unless it is nil.
func Failed(verb, slot string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s slot %q: %w", verb, slot, err)
}
