package engine

import (
	"fmt"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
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

// takeSnapshot takes the game's state, unless the slot is known to be guarded.
func (e *Engine) takeSnapshot(slot shelf.Slot, replace, later bool) (*snapshot, error) {
	next := &snapshot{Write: guard.Write{Taken: e.guards.tick(), Replace: replace}, slot: slot, line: e.lines.Playing()}
	if err := refusal(e.expectedVerdict(next)); err != nil {
		return nil, e.reportRefusal(slot, err, later && e.scanned.Load())
	}
	return next, e.captureState(next, later)
}

func (e *Engine) captureState(next *snapshot, later bool) error {
	next.header = format.Header{Version: e.Version, Timestamp: time.Now().UnixMilli()}
	if e.scanned.Load() { // Otherwise the highest number is not known yet.
		next.header.Sequence = e.shelf.NextSequence()
	}
	e.addExtras(next)
	e.reporter.Deliver() // Before the state is taken, since OnError may change it.
	return serializing(func() (err error) { next.encoder, err = e.Capture(later); return err })
}

// encodeSnapshot turns a snapshot into the value to store.
func (e *Engine) encodeSnapshot(next *snapshot, compressed bool, pause func()) error {
	if next.header.Sequence == 0 {
		next.header.Sequence = e.shelf.NextSequence()
	}
	e.lines.Next(next.slot.Name, next.line, &next.header)
	w := format.NewWriter(e.withNames(next.slot, next.header), e.Secret, compressed, pause)
	encoder := next.encoder
	next.encoder = nil
	if err := serializing(func() error { return encoder(w) }); err != nil {
		return err
	}
	host.CollectAfter(w.Size())
	next.value = w.Finish()
	return nil
}

func (e *Engine) withNames(slot shelf.Slot, h format.Header) format.Header {
	h.Game, h.Slot = e.Key, slot.Name
	return h
}

// serializing runs code that turns the game's state into JSON, and gives its error
// or panic as [ErrSerialize].
func serializing(serialize func() error) error {
	if err := report.Catch(serialize); err != nil {
		return fmt.Errorf("%w: %w", ErrSerialize, err)
	}
	return nil
}
