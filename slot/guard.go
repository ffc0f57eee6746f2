package slot

import "errors"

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
		reason = "its save could not be read, or is still being read"
	case Rejected:
		reason = "it holds a save that this game could not use"
	}
	return ErrGuarded.Error() + ": " + reason + "; read it, or replace it"
}

func (e GuardError) Unwrap() error { return ErrGuarded }
