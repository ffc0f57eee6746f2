package engine

import (
	"sync"

	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/shelf"
)

// guards holds each slot's guard under a lock, and counts the ticks. It never
// looks inside one.
type guards struct {
	mu    sync.Mutex
	now   guard.Tick
	slots map[shelf.Slot]guard.State
	other guard.State // Of every slot that is not in slots.
}

func (g *guards) tick() guard.Tick {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now++
	return g.now
}

func (g *guards) of(s shelf.Slot) guard.State {
	g.mu.Lock()
	defer g.mu.Unlock()
	if state, known := g.slots[s]; known {
		return state
	}
	return g.other
}

func (g *guards) note(s shelf.Slot, events ...guard.Event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	state, known := g.slots[s]
	if !known {
		state = g.other
	}
	for _, event := range events {
		state = state.After(event)
	}
	if g.slots == nil {
		g.slots = map[shelf.Slot]guard.State{}
	}
	g.slots[s] = state
}

// noteAll tells every slot of an event that happens now.
func (g *guards) noteAll(kind guard.Kind) {
	event := guard.Event{Kind: kind, At: g.tick()}
	g.mu.Lock()
	defer g.mu.Unlock()
	other := g.other.After(event)
	if other == g.other && kind == guard.LatestSettled {
		return // There is nothing to settle, so a read need not visit every slot.
	}
	g.other = other
	for s, state := range g.slots {
		g.slots[s] = state.After(event)
	}
}

// known returns the slots that have a guard of their own.
func (g *guards) known() (slots []shelf.Slot) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for s := range g.slots {
		slots = append(slots, s)
	}
	return slots
}
