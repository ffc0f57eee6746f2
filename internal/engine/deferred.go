package engine

import (
	"errors"
	"maps"
	"slices"
	"sort"
	"time"
)

// pace is the least time between background stores, so that a game that defers
// a write on every frame does not keep the disk busy.
const pace = 250 * time.Millisecond

// queue holds the deferred writes. It is guarded by Engine.mu.
type queue struct {
	pending    map[*state]*snapshot
	unschedule func() // Set while a background store is due.
	lastRun    time.Time
	unwatch    func() // Set while the page is being watched.
	closed     bool
	misnamed   state // Stands for any slot whose name is invalid.
}

// WriteDeferred takes a snapshot now, and stores it soon.
func (e *Engine) WriteDeferred(name string) error {
	var next *snapshot
	s, err := e.slot(name)
	if err == nil {
		next, err = e.takeSnapshot(s, false)
	}
	if err != nil {
		e.locked(func() {
			if s == nil {
				s, e.misnamed.name = &e.misnamed, name
			}
			e.warn(s, err)
		})
		e.deliver()
		return err
	}
	if e.enqueue(next) {
		return nil
	}
	_ = e.Flush() // Only this slot's failure is the caller's.
	e.locked(func() { err = next.err })
	return err
}

// enqueue reports whether next can wait. It cannot if there may be no later
// moment, or if the store has never worked, which the caller should hear now.
func (e *Engine) enqueue(next *snapshot) bool {
	hidden := pageHidden()
	e.mu.Lock()
	defer e.mu.Unlock()
	if waiting := e.pending[next.state]; waiting == nil || waiting.taken < next.taken {
		e.pending[next.state] = next
	}
	if e.closed || hidden || !e.surveyed.Load() {
		return false
	}
	if e.unwatch == nil {
		e.unwatch = whenPageHides(e.storeInBackground)
	}
	if e.unschedule == nil {
		e.unschedule = offFrame(pace-time.Since(e.lastRun), func() {
			e.locked(func() { e.unschedule, e.lastRun = nil, time.Now() })
			e.storeInBackground()
		})
	}
	return true
}

// storeInBackground leaves the store alone once Close has returned.
func (e *Engine) storeInBackground() {
	defer e.deliver()
	e.io.Lock()
	defer e.io.Unlock()
	var closed bool
	if e.locked(func() { closed = e.closed }); !closed {
		_ = e.storePending() // Its failures go to OnError.
	}
}

// Flush stores what is pending.
func (e *Engine) Flush() error {
	defer e.deliver()
	e.io.Lock()
	defer e.io.Unlock()
	return e.storePending()
}

// Close is Flush, after which deferred writes are stored at once.
func (e *Engine) Close() error {
	e.locked(func() {
		// A browser must not call back into a program that has exited.
		for _, stop := range []func(){e.unschedule, e.unwatch} {
			if stop != nil {
				stop()
			}
		}
		e.closed, e.unschedule, e.unwatch = true, nil, nil
	})
	return e.Flush()
}

// storePending attempts each snapshot, oldest first. One that fails stays
// pending, and is reported once.
func (e *Engine) storePending() error {
	var waiting []*snapshot
	e.locked(func() { waiting = slices.Collect(maps.Values(e.pending)) })
	sort.SliceStable(waiting, func(i, j int) bool { return waiting[i].taken < waiting[j].taken })

	var errs []error
	for _, next := range waiting {
		err := e.ready()
		if err == nil {
			err = e.commit(next)
		}
		err = next.failed("write", err)
		errs = append(errs, err)
		e.locked(func() {
			if next.err == nil {
				e.warn(next.state, err)
			}
			next.err = err
			if e.pending[next.state] == next && (err == nil || next.taken < next.loaded) {
				delete(e.pending, next.state)
			}
		})
	}
	return errors.Join(errs...)
}
