package host

import "errors"

// A Watch is one profile's link to what a store does in the background. No lock
// may be held while it waits.
type Watch interface {
	// Wait waits for the values that are not yet safely stored, and returns why
	// any of them was lost. An empty key means every watched one. Where waiting
	// would freeze the page, Wait says only what is known already.
	Wait(key string) error
	// Pending reports whether a key's value could yet be lost.
	Pending(key string) bool
	// Postpone holds back the background work of the next change until start is
	// called, so that the two need not share a frame.
	Postpone() (start func())
	// Send starts the work that is held back, for a program about to exit.
	Send()
	// Drain waits, where it can, until the store has loaded and every change so
	// far would outlast a crash.
	Drain()
	// Stop ends the watch.
	Stop()
	// Status says how long the store keeps its values.
	Status() Status
}

// A Status says how long a store keeps its values.
type Status string

// From the best to the worst.
const (
	Lasting   Status = "lasting"
	Evictable Status = "evictable"
	Temporary Status = "temporary"
	Blocked   Status = "blocked"
)

// A Status is also the Watch of a store that does nothing in the background.
func (s Status) Status() Status    { return s }
func (Status) Wait(string) error   { return nil }
func (Status) Pending(string) bool { return false }
func (Status) Postpone() func()    { return func() {} }
func (Status) Send()               {}
func (Status) Drain()              {}
func (Status) Stop()               {}

// An Event is something that happened to a key between calls.
type Event struct {
	Kind  Kind
	Key   string
	Value []byte // For Lost and Outdated.
	Err   error  // For Failed.
}

// A Kind is a kind of [Event].
type Kind int

const (
	// Changed means that something else has written or removed the key. An empty
	// key means any of them.
	Changed Kind = iota
	// Committed means that a value of the key that was pending is now stored.
	Committed
	// Failed means that the last Set did not hold, and the key has its earlier value.
	// With an empty key, it was a copy's.
	Failed
	// Lost means that Value was stored, and then overwritten by a writer that may
	// not have seen it. The same value may be told again after a restart.
	Lost
	// Outdated means that the key held Value after a crash, and has been given its
	// last value again. Value is usually an earlier save of the same run.
	Outdated
)

// ErrArriving is what Get says of a value that is stored but not yet at hand.
var ErrArriving = errors.New("the save is still loading from IndexedDB")

// Preload makes ready the stores that this page may go on to open, for a caller
// that will not be able to wait then. It waits for a bounded time.
var Preload = func() {}
