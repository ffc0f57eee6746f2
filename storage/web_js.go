//go:build js && wasm

package storage

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

var errNoFolders = errors.New("a browser has no folders")

// InDirectory returns a store that keeps its files in dir. A browser has no
// folders, so here it answers [ErrUnavailable].
func InDirectory(string) *Storage { return unavailable(errNoFolders) }

// Directory returns the folder that holds the store's files. There is none in
// a browser.
func (s *Storage) Directory() (dir string, ok bool) { return "", false }

func onPlatform(namespace, application string) *Storage {
	return On(web{load(namespace + ":" + application + ":")})
}

// web is the Backend on localStorage. A browser may take a minute to write that
// to disk, and gives it little room, so a journal in IndexedDB stands behind it.
type web struct{ *journal }

var (
	// webWriter orders this page's goroutines. Nothing can order tabs.
	webWriter sync.Mutex
	// The value that its holder set last, since the next is often a copy of it.
	lastValue []byte
	lastText  *text
)

// Lock makes all the changes until unlock one batch.
func (w web) Lock() (func(), error) {
	webWriter.Lock()
	return func() {
		defer webWriter.Unlock()
		lastValue, lastText = nil, nil
		mu.Lock()
		defer mu.Unlock()
		w.send()
	}, nil
}

func textOf(value []byte) *text {
	if lastText == nil || !bytes.Equal(value, lastValue) {
		lastValue, lastText = value, newText(browser.String(value))
	}
	return lastText
}

func (w web) Get(key string, _ int) ([]byte, bool, error) {
	mu.Lock()
	defer mu.Unlock()
	return valueOf(w.get(key))
}

func (w web) Set(key string, value []byte) error {
	askToPersist()
	mu.Lock()
	defer mu.Unlock()
	return w.set(key, textOf(value))
}

func (w web) Remove(key string) error {
	mu.Lock()
	defer mu.Unlock()
	return w.set(key, nil)
}

func (w web) Keys() ([]string, error) {
	mu.Lock()
	defer mu.Unlock()
	keys, err := keysUnder(w.prefix)
	return append(without(keys, markerKey), w.keysWithoutStubs()...), err
}

func (w web) Features() host.Features {
	return host.Features{Scarce: true, Foreign: foreign, Copies: w.copies, CopiesFull: w.copiesFull, Watch: w.watch}
}

func foreign(prefix string) (map[string][]byte, error) {
	keys, err := keysUnder(prefix)
	if err != nil {
		return nil, fail("list", prefix, ErrRead, err)
	}
	values := map[string][]byte{}
	for _, key := range keys {
		value, found, err := valueOf(getItem(prefix + key))
		if err != nil {
			return nil, fail("load", prefix+key, ErrRead, err)
		}
		if found {
			values[key] = value
		}
	}
	return values, nil
}

// getItem returns a string or null.
func getItem(key string) (js.Value, error) {
	item, err := callStorage("getItem", key)
	if err == nil && !item.IsNull() && !browser.Is(item, js.TypeString) {
		err = errors.New("getItem gave neither a string nor null")
	}
	return item, err
}

func valueOf(item js.Value, err error) ([]byte, bool, error) {
	if err != nil || item.IsNull() {
		return nil, false, err
	}
	value, err := browser.Bytes(item)
	return value, err == nil, err
}

func keysUnder(prefix string) ([]string, error) {
	store, err := localStorage()
	if err != nil {
		return nil, err
	}
	// On a broken store Firefox lists no keys; only length tells.
	if _, err := browser.Get(store, "length"); err != nil {
		return nil, err
	}
	all, err := browser.Method(js.Global().Get("Object"), "keys", store)
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, key := range stringsOf(all) {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			keys = append(keys, rest)
		}
	}
	return keys, nil
}

func callStorage(name string, args ...any) (js.Value, error) {
	store, err := localStorage()
	if err != nil {
		return js.Undefined(), err
	}
	result, err := browser.Method(store, name, args...)
	return result, classify(err)
}

// full is [ErrQuota] with a cause, whose words would mean nothing to a player.
type full struct{ cause error }

func (full) Error() string     { return ErrQuota.Error() }
func (f full) Unwrap() []error { return []error{ErrQuota, f.cause} }

// classify gives an exception from either store its kind.
func classify(err error) error {
	if thrown, ok := errors.AsType[browser.Thrown](err); ok {
		switch name, _ := browser.Get(thrown.Value, "name"); {
		case name.Equal(quotaExceeded):
			err = full{err}
		case name.Equal(securityError):
			err = fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	return err
}

var quotaExceeded, securityError = js.ValueOf("QuotaExceededError"), js.ValueOf("SecurityError")

var (
	storeName = js.ValueOf("localStorage")
	usable    atomic.Pointer[js.Value] // The store that last proved to be one.
)

// localStorage fetches the store on every call, because a player can allow or
// block storage while the game runs.
func localStorage() (js.Value, error) {
	store, err := browser.Get(js.Global(), storeName)
	if err != nil {
		return store, fmt.Errorf("%w: the browser blocks localStorage: %w", ErrUnavailable, err)
	}
	if known := usable.Load(); known == nil || !known.Equal(store) {
		if method, _ := browser.Get(store, "getItem"); !browser.Is(method, js.TypeFunction) {
			return store, fmt.Errorf("%w: there is no localStorage here", ErrUnavailable)
		}
		usable.Store(&store)
	}
	return store, nil
}
