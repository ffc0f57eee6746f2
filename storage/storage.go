// Package storage keeps text by key: in files on a desktop, in localStorage in
// a browser, or in memory.
//
// Missing, empty and unreadable are three different answers, and a write
// leaves either the old value or the new one. A [Storage] is safe for
// concurrent use.
package storage

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// MaxBytes is the default limit on the size of a value.
const MaxBytes = 1 << 20

// Storage is one application's keys in a [Backend].
type Storage struct {
	backend  Backend
	maxBytes int
	locked   bool // This is the view that Transact hands out.
}

// An Option changes where [New] keeps values.
type Option func(*options)

type options struct{ namespace string }

// WithNamespace replaces the default namespace, "savekit".
func WithNamespace(name string) Option {
	return func(o *options) { o.namespace = name }
}

// New returns the platform's store for an application: the folder
// <data>/<namespace>/<application> on a desktop, and the localStorage keys
// <namespace>:<application>:* in a browser. Both names follow the rule for
// keys.
//
// In a browser, the first call for an application loads what IndexedDB holds for
// it, and gives up on that after two seconds of silence. Inside a js.FuncOf
// callback it cannot wait, and the loading goes on in the background.
//
// New never fails. A store that it cannot use answers [ErrUnavailable].
func New(application string, opts ...Option) *Storage {
	o := options{namespace: "savekit"}
	for _, set := range opts {
		set(&o)
	}
	for _, name := range []string{o.namespace, application} {
		if err := CheckKey(name); err != nil {
			return unavailable(fmt.Errorf("application or namespace %.140q: %w", name, err))
		}
	}
	return onPlatform(o.namespace, application)
}

// On returns a store on a backend of your own.
func On(backend Backend) *Storage {
	return &Storage{backend: backend, maxBytes: MaxBytes}
}

// Backend returns what s is built on, so that it can be wrapped.
func (s *Storage) Backend() Backend { return s.backend }

// WithMaxBytes returns the same store with another limit on a value's size.
func (s *Storage) WithMaxBytes(n int) *Storage {
	resized := *s
	resized.maxBytes = n
	return &resized
}

// Load returns the text stored under key. A value that is too large or cannot
// be read is [ErrRead], and one that is not text is [ErrDamaged]: neither is
// ever reported as missing.
func (s *Storage) Load(key string) (text string, found bool, err error) {
	value, found, err := s.LoadBytes(key)
	if !utf8.Valid(value) {
		return "", false, fail("load", key, ErrRead, ErrDamaged)
	}
	return string(value), found, err
}

// LoadBytes is like [Storage.Load], but returns damaged values too, so that
// they can be kept or exported.
func (s *Storage) LoadBytes(key string) (value []byte, found bool, err error) {
	if err := CheckKey(key); err != nil {
		return nil, false, &Error{"load", key, err}
	}
	value, found, err = s.backend.Get(key, s.maxBytes)
	if err == nil && len(value) > s.maxBytes {
		err = oversized(int64(len(value)), s.maxBytes)
	}
	if err != nil {
		return nil, false, fail("load", key, ErrRead, err)
	}
	return value, found, nil
}

// Save stores text under key. After an error the key holds its old value or,
// if only the last step failed, the new one; never a part of either.
func (s *Storage) Save(key, text string) error {
	if !utf8.ValidString(text) {
		return &Error{"save", key, fmt.Errorf("%w: the value is not UTF-8 text", ErrWrite)}
	}
	return s.SaveBytes(key, []byte(text))
}

// SaveBytes is like [Storage.Save], but accepts the damaged values that
// [Storage.LoadBytes] returns. It is not for binary data: a browser stores
// U+FFFD in place of each byte that is not UTF-8.
func (s *Storage) SaveBytes(key string, value []byte) error {
	if len(value) > s.maxBytes {
		return &Error{"save", key, fmt.Errorf("%w: %w", ErrTooLarge, oversized(int64(len(value)), s.maxBytes))}
	}
	return s.change("save", key, func() error { return s.backend.Set(key, value) })
}

// Remove deletes key. Removing a missing key succeeds.
func (s *Storage) Remove(key string) error {
	return s.change("remove", key, func() error { return s.backend.Remove(key) })
}

func (s *Storage) change(op, key string, apply func() error) error {
	if err := CheckKey(key); err != nil {
		return &Error{op, key, err}
	}
	return s.Transact(func(*Storage) error { return fail(op, key, ErrWrite, apply()) })
}

// Keys returns this application's keys, sorted.
func (s *Storage) Keys() ([]string, error) {
	keys, err := s.backend.Keys()
	if err != nil {
		return nil, fail("list", "", ErrRead, err)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return CheckKey(key) != nil })
	slices.Sort(keys)
	return keys, nil
}

// Transact calls fn while every other writer is kept out, and returns its
// error. fn must write through locked and not through s. Nothing is rolled
// back.
//
// On a desktop the lock holds across processes. A browser has no such lock
// between tabs: see docs/reliability.md.
func (s *Storage) Transact(fn func(locked *Storage) error) error {
	if s.locked {
		return fn(s)
	}
	unlock, err := s.backend.Lock()
	if err != nil {
		return fail("lock", "", ErrWrite, err)
	}
	defer unlock()
	locked := *s
	locked.locked = true
	return fn(&locked)
}

// CompareAndSwap stores text under key only if the key holds *old or, when old
// is nil, is missing. The two steps are one [Storage.Transact].
func (s *Storage) CompareAndSwap(key string, old *string, text string) (swapped bool, err error) {
	err = s.Transact(func(locked *Storage) error {
		value, found, err := locked.LoadBytes(key)
		if err != nil || found != (old != nil) || found && string(value) != *old {
			return err
		}
		swapped = true
		return locked.Save(key, text)
	})
	return swapped && err == nil, err
}
