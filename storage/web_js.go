//go:build js && wasm

package storage

import (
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
	return On(web{prefix: namespace + ":" + application + ":"})
}

// web is the Backend on localStorage.
type web struct{ prefix string }

// webWriter orders this page's goroutines. Nothing can order tabs.
var webWriter sync.Mutex

func (web) Lock() (func(), error) {
	webWriter.Lock()
	return webWriter.Unlock, nil
}

func (w web) Get(key string, _ int) ([]byte, bool, error) {
	return getItem(w.prefix + key)
}

func (w web) Set(key string, value []byte) error {
	_, err := callStorage("setItem", w.prefix+key, browser.String(value))
	return err
}

func (w web) Remove(key string) error {
	_, err := callStorage("removeItem", w.prefix+key)
	return err
}

func (w web) Keys() ([]string, error) { return keysUnder(w.prefix) }

func (web) Features() host.Features { return host.Features{Scarce: true, Foreign: foreign} }

func foreign(prefix string) (map[string][]byte, error) {
	keys, err := keysUnder(prefix)
	if err != nil {
		return nil, fail("list", prefix, ErrRead, err)
	}
	values := map[string][]byte{}
	for _, key := range keys {
		value, found, err := getItem(prefix + key)
		if err != nil {
			return nil, fail("load", prefix+key, ErrRead, err)
		}
		if found {
			values[key] = value
		}
	}
	return values, nil
}

func getItem(key string) ([]byte, bool, error) {
	item, err := callStorage("getItem", key)
	switch {
	case err != nil || item.IsNull():
		return nil, false, err
	case !browser.Is(item, js.TypeString):
		return nil, false, errors.New("getItem gave neither a string nor null")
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
	// One string crosses into Go much faster than many.
	joined, err := browser.Bytes(all.Call("join", "\x00"))
	var keys []string
	for key := range strings.SplitSeq(string(joined), "\x00") {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			keys = append(keys, rest)
		}
	}
	return keys, err
}

func callStorage(name string, args ...any) (js.Value, error) {
	store, err := localStorage()
	if err != nil {
		return js.Undefined(), err
	}
	result, err := browser.Method(store, name, args...)
	if thrown, ok := errors.AsType[browser.Thrown](err); ok {
		switch name, _ := browser.Get(thrown.Value, "name"); {
		case name.Equal(quotaExceeded):
			err = fmt.Errorf("%w: %w", ErrQuota, err)
		case name.Equal(securityError):
			err = fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	return result, err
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
