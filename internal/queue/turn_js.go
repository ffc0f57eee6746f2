//go:build js && wasm

package queue

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A page has one thread, so background work hands it back this often.
	slice = 2 * time.Millisecond
	// Work that goes on for longer than this takes ever longer slices, so that
	// even a huge state is stored within a second.
	patience = 300 * time.Millisecond
)

// A turn is a mutex whose holder may pause, but only while nobody waits for it.
// A call from JavaScript could not wait for the pause's timer: that would be a
// deadlock.
type turn struct {
	sync.Mutex
	waiting atomic.Int32
	paused  atomic.Pointer[chan struct{}] // Closing it ends the pause.
}

func (t *turn) Lock() {
	t.waiting.Add(1)
	t.resume()
	t.Mutex.Lock()
	t.waiting.Add(-1)
}

func (t *turn) resume() {
	if paused := t.paused.Swap(nil); paused != nil {
		close(*paused)
	}
}

// inSlices returns a function for the holder to call often. Once a slice is
// used up, it lets the browser run.
func (t *turn) inSlices() (pause func()) {
	began := Uptime()
	sliceEnd := began + slice
	return func() {
		if Uptime() < sliceEnd || t.waiting.Load() > 0 {
			return
		}
		paused := make(chan struct{})
		t.paused.Store(&paused)
		cancel := later(0, t.resume)
		if t.waiting.Load() == 0 {
			<-paused
		}
		cancel()
		now := Uptime()
		sliceEnd = now + max(slice, (now-began-patience)/2)
	}
}
