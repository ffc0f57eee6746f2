package queue

import (
	"sync"
	"time"
)

// A Throttle knows when each slot was last written. The zero Throttle is ready,
// and safe for concurrent use.
type Throttle struct {
	mu      sync.Mutex
	written map[string]time.Duration
}

// Due reports whether a slot has not been written within an interval.
func (t *Throttle) Due(slot string, interval time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	at, found := t.written[slot]
	since := Uptime() - at
	return !found || since >= interval || since < 0
}

// Start begins a slot's interval.
func (t *Throttle) Start(slot string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.written == nil {
		t.written = map[string]time.Duration{}
	}
	t.written[slot] = Uptime()
}

// Stop makes a slot due.
func (t *Throttle) Stop(slot string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.written, slot)
}
