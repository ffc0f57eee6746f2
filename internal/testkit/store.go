// Package testkit holds what the tests of several packages share.
package testkit

import (
	"errors"
	"maps"
	"runtime"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/storage"
)

// Home points every platform's data folder into a temporary one, which it returns.
func Home(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "APPDATA"} {
		t.Setenv(name, home)
	}
	return home
}

// Platform returns an empty store on real files, or on real localStorage.
func Platform(t *testing.T) *storage.Storage {
	if runtime.GOOS != "js" {
		return storage.InDirectory(t.TempDir()).WithMaxBytes(1 << 30)
	}
	store := storage.New("test").WithMaxBytes(1 << 30)
	Empty(t, store)
	t.Cleanup(func() { Empty(t, store) })
	return store
}

// Empty removes every value from a store.
func Empty(t *testing.T, store *storage.Storage) {
	for _, store := range []*storage.Storage{store, History(store)} {
		keys, err := store.Keys()
		for _, key := range keys {
			err = errors.Join(err, store.Remove(key))
		}
		is.New(t).NoErr(err)
	}
}

// History returns the store in which profiles on s keep their copies.
func History(s *storage.Storage) *storage.Storage {
	if copies := host.FeaturesOf(s.Backend()).Copies; copies != nil && copies() != nil {
		return storage.On(host.Unlocked{Values: copies()}).WithMaxBytes(1 << 30)
	}
	return s
}

// Copies returns the copies of every slot, by key.
func Copies(t *testing.T, s *storage.Storage) map[string]string {
	copies := Contents(t, History(s))
	maps.DeleteFunc(copies, func(key, _ string) bool { return !strings.HasSuffix(key, ".copy") })
	return copies
}

// Scarce makes profiles compress their saves in a store, as they do in a browser.
func Scarce(s *storage.Storage) *storage.Storage { return storage.On(origin{s.Backend()}) }

type origin struct{ storage.Backend }

func (o origin) Features() host.Features {
	features := host.FeaturesOf(o.Backend)
	features.Scarce = true
	return features
}

// Limited returns s with room for no more than *capacity bytes of values.
func Limited(s *storage.Storage, capacity *int) *storage.Storage {
	return storage.On(limited{s.Backend(), capacity, func(measure func()) { measure() }})
}

type limited struct {
	storage.Backend
	capacity *int
	aside    func(measure func()) // Runs the reads that only the limit needs.
}

func (limited) Features() host.Features { return host.Features{} }

func (l limited) Set(key string, value []byte) error {
	used := len(value)
	l.aside(func() {
		keys, _ := l.Keys()
		for _, other := range keys {
			if stored, _, _ := l.Get(other, 1<<30); other != key {
				used += len(stored)
			}
		}
	})
	if used > *l.capacity {
		return storage.ErrQuota
	}
	return l.Backend.Set(key, value)
}

// Size returns the bytes in all of a store's values.
func Size(t *testing.T, s *storage.Storage) (size int) {
	for _, value := range Contents(t, s) {
		size += len(value)
	}
	return size
}

// Contents returns every value in a store.
func Contents(t *testing.T, s *storage.Storage) map[string]string {
	is := is.New(t)
	keys, err := s.Keys()
	is.NoErr(err)
	contents := map[string]string{}
	for _, key := range keys {
		value, _, err := s.WithMaxBytes(1 << 30).LoadBytes(key)
		is.NoErr(err)
		contents[key] = string(value)
	}
	return contents
}

// Fails fails the test unless err matches want and its message has each word.
func Fails(t *testing.T, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error %q does not say %q", err, word)
		}
	}
}

// Err returns the error of a call that has two results.
func Err[T any](_ T, err error) error { return err }
