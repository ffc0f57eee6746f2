// Package guard decides whether a write may overwrite what a slot holds. It
// has no I/O, lock or clock: events go in, and verdicts come out.
package guard

import (
	"hash/maphash"
	"math"
)

// A Reason says why a slot refuses writes. Package slot documents each.
type Reason int

// The values are those of slot.Guard.
const (
	None Reason = iota
	ReadFailed
	Rejected
	Conflict
)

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

// A Tick puts snapshots and reads in order. A later one is higher.
type Tick uint64

const forever Tick = math.MaxUint64

// A State is all that is known of one slot. The zero State has seen nothing.
type State struct {
	raised   Reason
	seen     Mark // What the slot held when it was last read or written.
	tried    Mark // A write that failed, and may have been stored all the same.
	accepted bool // The game has loaded seen, or a backup in its place.
	rejected bool // The game could not use seen, whatever guard came on top since.
	outdated bool // A new game lifts that rejection.
	reading  int  // Reads in progress.

	storedAt     Tick // When the snapshot that was stored last was taken.
	staleBefore  Tick // When the slot was last read, imported or deleted.
	unsafeBefore Tick // Until when the game ran without the latest save.
}

// Reason returns the guard in force.
func (s State) Reason() Reason { return s.raised }

// Seen returns what the slot held when it was last read or written.
func (s State) Seen() Mark { return s.seen }

// Unsure reports whether a write has failed since then.
func (s State) Unsure() bool { return s.tried != 0 }
