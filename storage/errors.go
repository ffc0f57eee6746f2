package storage

import (
	"errors"
	"fmt"
)

// Every error from a [Storage] matches one of these with [errors.Is].
var (
	// ErrUnavailable means that the store cannot be used at all.
	ErrUnavailable = errors.New("storage is unavailable")
	// ErrInvalidKey means that a name breaks its rule: see [CheckKey].
	ErrInvalidKey = errors.New("invalid name")
	// ErrTooLarge means that a value is over the limit, and was not stored.
	ErrTooLarge = errors.New("too large")
	// ErrRead means that a value may exist, but could not be read.
	ErrRead = errors.New("cannot read")
	// ErrWrite means that a change could not be made.
	ErrWrite = errors.New("cannot write")
	// ErrQuota means that the store or disk is full. It also matches ErrWrite.
	ErrQuota = fmt.Errorf("%w: storage is full; delete a save or free some space, then try again", ErrWrite)
	// ErrDamaged means that the stored bytes are not text. It also matches ErrRead.
	ErrDamaged = fmt.Errorf("%w: the stored bytes are not text", ErrRead)
)

// Error records a failed operation, its key and its cause.
type Error struct {
	Op  string
	Key string // Empty if the operation has none.
	Err error
}

func (e *Error) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("%s: %v", e.Op, e.Err)
	}
	return fmt.Sprintf("%s %.140q: %v", e.Op, e.Key, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// fail gives a backend's error its kind, unless it already has one.
func fail(op, key string, kind, cause error) error {
	if cause == nil {
		return nil
	}
	if !errors.Is(cause, kind) && !errors.Is(cause, ErrUnavailable) {
		cause = fmt.Errorf("%w: %w", kind, cause)
	}
	return &Error{op, key, cause}
}

func oversized(size int64, limit int) error {
	return fmt.Errorf("the value is %d bytes, and the limit is %d", size, limit)
}
