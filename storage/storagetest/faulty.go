// Package storagetest holds the conformance suite for storage backends, and a
// store that fails on demand, for testing what a game does when saving fails.
package storagetest

import (
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/storage"
)

// An Op is one method of a [storage.Backend].
type Op string

// The operations that a [Fault] is asked about.
const (
	Get    Op = "get"
	Set    Op = "set"
	Remove Op = "remove"
	Keys   Op = "keys"
	Lock   Op = "lock"
)

// A Fault is asked before each operation. If it returns an error, the
// operation fails with that error and has no effect. key is empty for [Keys]
// and [Lock]. Deferred writes may call it from another goroutine.
type Fault func(op Op, key string) error

// Faulty returns a store with the contents of s that fails when fault says so.
// Return [storage.ErrQuota] to play a full disk, and [storage.ErrUnavailable]
// to play a browser that blocks storage. Its size limit is the default one.
func Faulty(s *storage.Storage, fault Fault) *storage.Storage {
	return storage.On(faultyBackend{faulty{s.Backend(), fault}, s.Backend()})
}

type faulty struct {
	inner host.Values
	fault Fault
}

func (f faulty) Get(key string, limit int) ([]byte, bool, error) {
	if err := f.fault(Get, key); err != nil {
		return nil, false, err
	}
	return f.inner.Get(key, limit)
}

func (f faulty) Set(key string, value []byte) error {
	if err := f.fault(Set, key); err != nil {
		return err
	}
	return f.inner.Set(key, value)
}

func (f faulty) Remove(key string) error {
	if err := f.fault(Remove, key); err != nil {
		return err
	}
	return f.inner.Remove(key)
}

func (f faulty) Keys() ([]string, error) {
	if err := f.fault(Keys, ""); err != nil {
		return nil, err
	}
	return f.inner.Keys()
}

type faultyBackend struct {
	faulty
	backend storage.Backend
}

func (f faultyBackend) Lock() (func(), error) {
	if err := f.fault(Lock, ""); err != nil {
		return nil, err
	}
	return f.backend.Lock()
}

// Features lets the fault reach a profile's backups too.
func (f faultyBackend) Features() host.Features {
	features := host.FeaturesOf(f.backend)
	features.Unsynced = f.wrap(features.Unsynced)
	if copies := features.Copies; copies != nil {
		features.Copies = func() host.Values { return f.wrap(copies()) }
	}
	return features
}

func (f faultyBackend) wrap(values host.Values) host.Values {
	if values == nil {
		return nil
	}
	return faulty{values, f.fault}
}
