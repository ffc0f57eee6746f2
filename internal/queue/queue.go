// Package queue holds deferred writes, and stores them off the frame. Every
// use of the store goes through it, so that none overtakes a pending write.
package queue

import (
	"errors"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/savekit/savekit/internal/guard"
)

const (
	// pace is the least time between background stores, so that a game that
	// defers a write on every frame does not keep the disk busy.
	pace = 250 * time.Millisecond
	// The pause before a failed write is tried again doubles between these two.
	firstRetry, slowestRetry = time.Second, time.Minute
)

// A Write is a snapshot that waits to be stored.
type Write struct {
	Slot  string
	Taken guard.Tick
	// Try attempts to store it. In long work it calls pause often, but never
	// under the store's lock.
	Try func(pause func()) (Outcome, error)

	err error // Of the last attempt.
}

// An Outcome says what becomes of a Write after an attempt.
type Outcome int

const (
	// Done means that it leaves the queue.
	Done Outcome = iota
	// Retry means that it stays, and may succeed later by itself.
	Retry
	// Stuck means that it stays, but that waiting will not help.
	Stuck
)

// A Queue is safe for concurrent use.
type Queue struct {
	turn  turn   // Held while the store is used. It is taken before mu.
	after func() // Called with no lock held, after each use of the store.

	// mu is only held for an instant, so that Add never waits for a disk.
	mu      sync.Mutex
	pending []*Write // Oldest first, and one for each slot.
	cancel  func()   // Set while a background store is due.
	retry   time.Duration
	retries bool          // The store that is due is only a retry.
	nextRun time.Duration // The earliest uptime for the next one.
	unwatch func()        // Set while the page is being watched.
	closed  bool
}

// New returns a Queue that calls after each time that it has used the store.
func New(after func()) *Queue { return &Queue{after: after, nextRun: Uptime()} }

var started = time.Now()

// Uptime is a clock that jumps only when a test fakes the timers.
func Uptime() time.Duration { return time.Since(started) }

// Add queues a write, unless a newer one is pending for its slot. If it cannot
// wait, or there may be no later moment, Add tries it and returns its error.
func (q *Queue) Add(w *Write, canWait bool) error {
	canWait = canWait && !pageHidden()
	q.mu.Lock()
	if i := q.find(w.Slot); i < 0 || q.pending[i].Taken < w.Taken {
		q.pending = append(slices.DeleteFunc(q.pending, func(old *Write) bool { return old.Slot == w.Slot }), w)
		sort.SliceStable(q.pending, func(i, j int) bool { return q.pending[i].Taken < q.pending[j].Taken })
	}
	canWait = canWait && !q.closed
	if canWait && (q.cancel == nil || q.retries) {
		q.schedule(min(q.nextRun-Uptime(), pace), false)
	}
	q.mu.Unlock()
	if canWait {
		return nil
	}
	_ = q.Flush() // Only this write's failure is the caller's.
	q.mu.Lock()
	defer q.mu.Unlock()
	return w.err
}

func (q *Queue) find(slot string) int {
	return slices.IndexFunc(q.pending, func(w *Write) bool { return w.Slot == slot })
}

// Has reports whether a write to a slot is pending.
func (q *Queue) Has(slot string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.find(slot) >= 0
}

// Failed returns the error of a slot's pending write.
func (q *Queue) Failed(slot string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := q.find(slot); i >= 0 {
		return q.pending[i].err
	}
	return nil
}

// DropFailed gives up a slot's pending write, if it was taken before a tick
// and has failed. One that was never tried stays, so that its failure is told.
func (q *Queue) DropFailed(slot string, before guard.Tick) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending = slices.DeleteFunc(q.pending, func(w *Write) bool { return w.Slot == slot && w.Taken < before && w.err != nil })
}

// Do attempts what is pending, and then gives use the store to itself.
func (q *Queue) Do(use func() error) error {
	return q.Hold(func() error {
		_ = q.storePending(func() {}) // Its failures go to OnError and to Flush.
		return use()
	})
}

// Hold is Do for the second half of an operation: it leaves what is pending.
func (q *Queue) Hold(use func() error) error {
	defer q.after()
	q.turn.Lock()
	defer q.turn.Unlock()
	return use()
}

// Flush attempts what is pending, and returns each failure.
func (q *Queue) Flush() error { return q.Hold(func() error { return q.storePending(func() {}) }) }

// Close is Flush, after which nothing happens in the background.
func (q *Queue) Close() error {
	q.mu.Lock()
	// A browser must not call back into a program that has exited.
	for _, stop := range []func(){q.cancel, q.unwatch} {
		if stop != nil {
			stop()
		}
	}
	q.closed, q.cancel, q.unwatch = true, nil, nil
	q.mu.Unlock()
	return q.Flush()
}

// storePending must be called with the turn held.
func (q *Queue) storePending(pause func()) error {
	q.mu.Lock()
	waiting := slices.Clone(q.pending)
	q.mu.Unlock()

	var errs []error
	retry := false
	for _, w := range waiting {
		outcome, err := w.Try(pause)
		errs, retry = append(errs, err), retry || outcome == Retry
		q.mu.Lock()
		w.err = err
		if outcome == Done {
			q.pending = slices.DeleteFunc(q.pending, func(other *Write) bool { return other == w })
		}
		q.mu.Unlock()
	}
	q.planNext(retry)
	return errors.Join(errs...)
}
