package engine

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// late is what the engine must remember because a browser's store finishes its
// work, and tells of it, after a call has returned.
type late struct {
	written []string            // The keys that this operation has saved to.
	renames map[string]contents // By the target's key, the source of a Rename that waits for it to be stored.
	saved   bool                // Some save has been stored.
	closed  atomic.Bool         // OnChange hears no more.
}

// ownsKey reports whether a key is one of this game's, other than a copy's.
func (e *Engine) ownsKey(key string) bool {
	_, ending, ours := e.shelf.Split(key)
	return ours && !strings.HasSuffix(ending, ".copy")
}

// onStoreEvent acts on what the store has found out between calls.
func (e *Engine) onStoreEvent(event host.Event) {
	if event.Kind == host.Changed && (e.OnChange == nil || e.late.closed.Load()) {
		return
	}
	if event.Kind == host.Failed && event.Key == "" {
		e.reporter.Once("", fmt.Errorf("keep a copy of a save: %w", event.Err))
		e.reporter.Deliver()
		return
	}
	var slots []shelf.Slot
	_ = e.queue.Hold(func() error {
		slots = e.slotsAt(event.Key)
		if event.Kind == host.Failed && len(slots) == 0 {
			e.reporter.Once("", fmt.Errorf("store the note of a deletion or adoption: %w", event.Err))
		}
		for _, slot := range slots {
			switch event.Kind {
			case host.Committed:
				if !e.watch.Pending(slot.Key()) {
					e.finishRename(slot)
				}
			case host.Failed:
				delete(e.late.renames, slot.Key())
				e.undoFailedSave(slot, event)
			case host.Lost, host.Outdated:
				e.keepLoser(slot, event)
			}
		}
		return nil
	})
	if event.Kind != host.Changed {
		return
	}
	for _, slot := range slots {
		if err := report.Catch(func() error { return e.OnChange(slot.Name) }); err != nil {
			e.Log(report.Failed("tell OnChange of", slot.Name, err))
		}
	}
}

// slotsAt returns the slot whose save is at key, if any; or for an empty key,
// every slot that the profile has met.
func (e *Engine) slotsAt(key string) []shelf.Slot {
	known := e.guards.known()
	if key == "" {
		return known
	}
	for _, slot := range known {
		if slot.Key() == key {
			return []shelf.Slot{slot}
		}
	}
	return e.shelf.Slots([]string{key}, nil, func(string, func(string) bool) {})
}

// undoFailedSave takes back a save that had seemed to be stored.
func (e *Engine) undoFailedSave(slot shelf.Slot, event host.Event) {
	e.reporter.Warn(slot.Name, report.Failed("write", slot.Name, event.Err))
	// The next write may overwrite what is back in the slot, but keeps a copy: this
	// one may have been a Replace, and its copy has failed with it.
	e.lines.Holds(slot.Name, nil, format.Header{})
	_ = e.underLock(func() error {
		e.history.MakeRoomApart(slot)
		e.guards.note(slot, guard.Event{Kind: guard.StoreFailed, Value: e.loadValue(slot).mark})
		return nil
	})
}

func (e *Engine) keepLoser(slot shelf.Slot, event host.Event) {
	// What a crash left was continued by the saves that it lost, unless an older
	// savekit, which counts no lines, has written it since.
	if save, err := format.Parse(event.Value); event.Kind == host.Outdated && err == nil && save.Line > 0 {
		return
	}
	err := e.underLock(func() error { return e.history.KeepLoser(slot, event.Value) })
	e.reporter.Warn(slot.Name, report.Failed("keep another tab's save of", slot.Name, err))
}
