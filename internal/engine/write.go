package engine

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// A snapshot is a state on its way into a slot.
type snapshot struct {
	guard.Write
	slot    shelf.Slot
	line    *history.Line // Nil unless it is the running game's state.
	header  format.Header
	encoder Encoder
	value   []byte // Takes the place of encoder.
}

// Write stores the game's state, unless the slot is guarded.
func (e *Engine) Write(name string) error { return e.write(name, false) }

// Replace stores the game's state, and lifts any guard.
func (e *Engine) Replace(name string) error { return e.write(name, true) }

// WriteThrottled is Write, unless the slot was written less than interval ago.
func (e *Engine) WriteThrottled(name string, interval time.Duration) (written bool, err error) {
	name = shelf.Name(name)
	if e.throttle.Due(name, interval) && e.queue.Has(name) {
		_ = e.Flush() // A deferred write counts, once it is stored.
	}
	if !e.throttle.Due(name, interval) {
		return false, nil
	}
	err = e.Write(name)
	return err == nil, err
}

func (e *Engine) write(name string, replace bool) error {
	slot, err := e.shelf.Slot(name)
	if err != nil {
		return err
	}
	if replace {
		// If a later Write stores first, this Replace is skipped. That Write is then
		// of the new line too, and so keeps the old save.
		e.lines.Replacing(slot.Name, e.guards.of(slot).Reason() == guard.Conflict)
	}
	if !e.reached.Load() { // The sequence number depends on what is there.
		if err := e.do(func() error { return nil }); err != nil {
			return report.Failed("write", slot.Name, err)
		}
	}
	next, err := e.capture(slot, replace, false)
	if err == nil {
		err = e.encode(next, func() {})
	}
	if err == nil {
		err = e.do(func() error { return e.commit(next, func() {}) })
	}
	return report.Failed("write", slot.Name, err)
}

// capture takes the game's state, unless the slot is known to be guarded.
func (e *Engine) capture(slot shelf.Slot, replace, later bool) (*snapshot, error) {
	next := &snapshot{Write: guard.Write{Taken: e.guards.tick(), Replace: replace}, slot: slot, line: e.lines.Playing()}
	if err := refusal(e.foresee(next)); err != nil {
		return nil, e.refuse(slot, err, later && e.reached.Load())
	}
	return next, e.fill(next, later)
}

func (e *Engine) fill(next *snapshot, later bool) error {
	next.header = format.Header{Version: e.Version, Timestamp: time.Now().UnixMilli()}
	if e.reached.Load() { // Otherwise the highest number is not known yet.
		next.header.Sequence = e.shelf.NextSequence()
	}
	// OnError comes first, since it may change the state, which is not copied unless later is set.
	e.addExtras(next)
	e.reporter.Deliver()
	return inGame(func() (err error) { next.encoder, err = e.Capture(later); return err })
}

// foresee gives the verdict on a snapshot if its slot is as it was last seen.
func (e *Engine) foresee(next *snapshot) guard.Verdict {
	state := e.guards.of(next.slot)
	return state.Decide(next.Write, guard.Held{Mark: state.Seen()})
}

// refuse tells OnError of a guard. If storage is blocked, that is why the read
// failed, so it reports that as well, unless the caller must not wait for a disk.
func (e *Engine) refuse(slot shelf.Slot, refusal error, quickly bool) error {
	if !quickly {
		if _, _, err := e.store.LoadBytes(slot.ShortStem); errors.Is(err, storage.ErrUnavailable) {
			refusal = fmt.Errorf("%w; and %w", errors.Unwrap(err), refusal)
		}
	}
	e.reporter.Warn(slot.Name, report.Failed("write", slot.Name, refusal))
	e.reporter.Deliver()
	return refusal
}

// encode turns a snapshot into the value to store.
func (e *Engine) encode(next *snapshot, pause func()) error {
	return e.encodeAs(next, e.host.Scarce, pause)
}

func (e *Engine) encodeAs(next *snapshot, compressed bool, pause func()) error {
	if next.header.Sequence == 0 {
		next.header.Sequence = e.shelf.NextSequence()
	}
	e.lines.Next(next.slot.Name, next.line, &next.header)
	w := format.NewWriter(e.labelled(next.slot, next.header), e.Secret, compressed, pause)
	encoder := next.encoder
	next.encoder = nil
	if err := inGame(func() error { return encoder(w) }); err != nil {
		return err
	}
	collectAfter(w.Size())
	next.value = w.Finish()
	return nil
}

// collectAfter frees what a huge state has left behind, such as its private copy.
// By itself, Go would let the heap double first, and a browser never takes
// memory back.
func collectAfter(size int) {
	if size > 16<<20 {
		debug.FreeOSMemory()
	}
}

func (e *Engine) labelled(slot shelf.Slot, h format.Header) format.Header {
	h.Game, h.Slot = e.Key, slot.Name
	return h
}

// inGame runs code that turns the game's state into JSON.
func inGame(serialize func() error) error {
	if err := report.Catch(serialize); err != nil {
		return fmt.Errorf("%w: %w", ErrSerialize, err)
	}
	return nil
}
