package storage

import "fmt"

// A Backend is a place that holds values: a folder, localStorage, a console's
// SDK. [Storage] checks keys and sizes before it calls one, and classifies the
// errors, so a backend need only wrap [ErrQuota] when it is full and
// [ErrUnavailable] when it cannot be used at all. It must be safe for
// concurrent use. Package storagetest checks a backend against this contract.
type Backend interface {
	// Get returns a value that the caller may keep. It need not read one that
	// is longer than limit, and may fail instead.
	Get(key string, limit int) (value []byte, found bool, err error)
	// Set replaces a value, wholly or not at all. It must not keep value.
	Set(key string, value []byte) error
	// Remove succeeds for a missing key.
	Remove(key string) error
	// Keys returns the keys in any order.
	Keys() ([]string, error)
	// Lock keeps out every other caller of Lock until unlock is called. Set
	// and Remove are called only in between.
	Lock() (unlock func(), err error)
}

// unusable is the backend of a store that could not be opened.
type unusable struct{ err error }

func unavailable(cause error) *Storage {
	return On(unusable{fmt.Errorf("%w: %w", ErrUnavailable, cause)})
}

func (u unusable) Get(string, int) ([]byte, bool, error) { return nil, false, u.err }
func (u unusable) Set(string, []byte) error              { return u.err }
func (u unusable) Remove(string) error                   { return u.err }
func (u unusable) Keys() ([]string, error)               { return nil, u.err }
func (u unusable) Lock() (func(), error)                 { return nil, u.err }
