// Package host describes what the built-in stores can do beyond
// storage.Backend. Only profiles need that, so it is not public.
package host

import "runtime"

// Values is a storage.Backend with no lock of its own. It is changed only
// under the lock of the store that it belongs to.
type Values interface {
	Get(key string, limit int) (value []byte, found bool, err error)
	Set(key string, value []byte) error
	Remove(key string) error
	Keys() ([]string, error)
}

// Features is what one store can do. Any of its members may be missing.
type Features struct {
	// Scarce means a small quota, counted in UTF-16 units and shared with other
	// programs. Saves are compressed there.
	Scarce bool
	// Temporary means that the values end with the program.
	Temporary bool
	// Foreign returns the values that other programs keep under keys that start
	// with prefix, by the rest of the key.
	Foreign func(prefix string) (map[string][]byte, error)
	// Unsynced holds the store's own values, but does not wait for a change to
	// reach the disk.
	Unsynced Values
	// Copies returns a roomy place for history, apart from the store, or nil
	// while there is none.
	Copies func() Values
	// CopiesFull reports that the place takes nothing new just now. What it holds
	// can still be read and removed.
	CopiesFull func() bool
	// Watch is for a store that goes on working after a call has returned. tell
	// hears what happens to the keys that owns accepts, and their values may then
	// outgrow the store's quota. tell is called with no lock held, and may be
	// called before Watch returns.
	Watch func(owns func(key string) bool, tell func(Event)) Watch
}

// StartWatch calls Watch, or returns one that has nothing to wait for.
func (f Features) StartWatch(owns func(key string) bool, tell func(Event)) Watch {
	switch {
	case f.Watch != nil:
		return f.Watch(owns, tell)
	case f.Temporary:
		return Temporary
	case f.Scarce:
		return Evictable
	}
	return Lasting
}

// FeaturesOf returns a backend's features. One of the game's own is taken to be
// scarce in a browser, since it may well wrap localStorage.
func FeaturesOf(backend any) Features {
	if builtIn, ok := backend.(interface{ Features() Features }); ok {
		return builtIn.Features()
	}
	return Features{Scarce: runtime.GOOS == "js"}
}

// Unlocked makes a storage.Backend of values whose lock the caller holds.
type Unlocked struct{ Values }

// Lock does nothing.
func (Unlocked) Lock() (unlock func(), err error) { return func() {}, nil }
