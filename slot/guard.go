package slot

import (
	"errors"
	"hash/maphash"
)

// A Guard is the reason why a slot refuses writes.
type Guard int

const (
	// None means that the slot accepts writes.
	None Guard = iota
	// ReadFailed means that the stored value could not be read. Something may
	// be saved there.
	ReadFailed
	// Rejected means that the game could not use the stored value.
	Rejected
	// Conflict means that the stored value is not the one last seen: another
	// tab or process wrote it, or it was never loaded.
	Conflict
)

// String returns "none", "read_failed", "rejected" or "conflict".
func (g Guard) String() string {
	switch g {
	case ReadFailed:
		return "read_failed"
	case Rejected:
		return "rejected"
	case Conflict:
		return "conflict"
	default:
		return "none"
	}
}

// ErrGuarded matches the error of every write that a guard refused.
var ErrGuarded = errors.New("the slot is guarded")

// GuardError is a refused write. It matches [ErrGuarded].
type GuardError struct{ Guard Guard }

func (e GuardError) Error() string {
	reason := "it holds a save that this game has not loaded, perhaps from another tab or process"
	switch e.Guard {
	case ReadFailed:
		reason = "its save has not been read successfully"
	case Rejected:
		reason = "it holds a save that this game could not use"
	}
	return ErrGuarded.Error() + ": " + reason + "; read it, or replace it"
}

func (e GuardError) Unwrap() error { return ErrGuarded }

// A Mark stands for a stored value, so that the value need not stay in memory.
// The zero Mark stands for a missing one.
type Mark uint64

var seed = maphash.MakeSeed()

// MarkOf returns the mark of a value. It holds only within this process.
func MarkOf(value []byte, found bool) Mark {
	if !found {
		return 0
	}
	return Mark(maphash.Bytes(seed, value) | 1)
}

// A Tracker holds the rules of the guard, for code that does its own reading
// and writing; most programs want a [Slot]. The zero Tracker has seen nothing.
// It is not safe for concurrent use.
type Tracker struct {
	guard    Guard
	seen     Mark
	tried    Mark // A write that failed, and may have landed all the same.
	rejected bool // The game could not use seen, whatever guard came on top since.
}

// Guard returns the guard in force.
func (t *Tracker) Guard() Guard { return t.guard }

// Saw records a successful read. It lifts any guard, except that a rejected
// value stays rejected until it changes.
func (t *Tracker) Saw(stored Mark) {
	if t.rejected && stored == t.seen {
		t.guard = Rejected
	} else {
		t.Accept(stored)
	}
}

// Accept records that the game wrote or accepted what is stored. It lifts any
// guard.
func (t *Tracker) Accept(stored Mark) { *t = Tracker{seen: stored} }

// Raise guards the slot.
func (t *Tracker) Raise(guard Guard) {
	t.guard = guard
	t.rejected = t.rejected || guard == Rejected
}

// Tried records a write that failed. If its value turns up in the store, that
// is no conflict.
func (t *Tracker) Tried(value Mark) { t.tried = value }

// Check returns a [GuardError] unless what is stored may be overwritten. A
// value that has vanished may be.
func (t *Tracker) Check(stored Mark) error {
	switch {
	case t.guard != None, stored == 0, stored == t.seen:
	case stored == t.tried:
		t.seen = stored
	default:
		t.guard = Conflict
	}
	return t.Err()
}

// Err returns a [GuardError] if a guard is in force.
func (t *Tracker) Err() error {
	if t.guard == None {
		return nil
	}
	return GuardError{t.guard}
}
