package engine

import (
	"errors"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/queue"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/slot"
)

// WriteDeferred takes a snapshot now, and encodes and stores it soon.
func (e *Engine) WriteDeferred(name string) error {
	var next *snapshot
	s, err := e.shelf.Slot(name)
	if err == nil {
		next, err = e.takeSnapshot(s, false, true)
		err = report.Failed("write", s.Name, err)
	}
	if err != nil {
		e.reporter.Warn(shelf.Name(name), err)
		e.reporter.Deliver()
		return err
	}
	// If the store has never worked, the caller should hear so now.
	return e.queue.Add(&queue.Write{Slot: s.Name, Taken: next.Taken, Try: e.storeAttempt(next)}, e.scanned.Load())
}

// storeAttempt returns the function that tries to store a pending snapshot. OnError
// hears of its first failure.
func (e *Engine) storeAttempt(next *snapshot) func(pause func()) (queue.Outcome, error) {
	var encodeErr error
	store := func(pause func()) error {
		if err := e.scanOnce(false); err != nil {
			return err
		}
		if next.encoder != nil {
			encodeErr = e.encodeSnapshot(next, e.host.Scarce, pause)
		}
		if encodeErr != nil {
			return encodeErr
		}
		return e.storeInSlices(next, pause)
	}
	failed := false
	return func(pause func()) (queue.Outcome, error) {
		err := report.Failed("write", next.slot.Name, store(pause))
		if !failed {
			e.reporter.Warn(next.slot.Name, err)
		}
		failed = true

		switch action := e.expectedVerdict(next).Action; {
		case err == nil, action == guard.Discard, action == guard.Skip:
			return queue.Done, err
		case encodeErr != nil, errors.Is(err, slot.ErrGuarded):
			return queue.Stuck, err
		default:
			return queue.Retry, err
		}
	}
}

// storeInSlices leaves the store's background work for a slice of its own.
func (e *Engine) storeInSlices(next *snapshot, pause func()) error {
	start := func() {}
	defer func() { pause(); start() }()
	return e.storeSnapshot(next, func() { pause(); start = e.watch.Postpone() })
}

// Flush stores what is pending.
func (e *Engine) Flush() error { return errors.Join(e.queue.Flush(), e.watch.Wait("")) }

// Stored is Flush, and then waits until every save would outlast a crash.
func (e *Engine) Stored() error {
	err := e.queue.Flush()
	e.watch.Drain()
	return errors.Join(err, e.watch.Wait(""))
}

// Close is Flush, after which deferred writes are stored at once, and OnChange
// hears nothing.
func (e *Engine) Close() error {
	e.late.closed.Store(true)
	err := e.queue.Close()
	e.watch.Send()
	return errors.Join(err, e.watch.Wait(""))
}

// Release is for an engine that is closed and will not be used again. Once OnError
// has heard how its last saves ended, the store lets go of it.
func (e *Engine) Release() {
	e.watch.Drain()
	_ = e.watch.Wait("")
	e.watch.Stop()
}
