//go:build js && wasm

package storage

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
)

// An area is an object shaped like Web Storage: localStorage, or the game's own.
type area struct{ own js.Value }

// local has no object of its own, and stands for localStorage.
var local area

func (a *area) foreign(prefix string) (map[string][]byte, error) {
	keys, err := a.keysUnder(prefix)
	if err != nil {
		return nil, fail("list", prefix, ErrRead, err)
	}
	values := map[string][]byte{}
	for _, key := range keys {
		value, found, err := valueOf(a.getItem(prefix + key))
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
func (a *area) getItem(key string) (js.Value, error) {
	item, err := a.call("getItem", key)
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

func (a *area) keysUnder(prefix string) ([]string, error) {
	store, err := a.object()
	if err != nil {
		return nil, err
	}
	all, err := allKeys(store)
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

var (
	jsObject, jsArray = js.Global().Get("Object"), js.Global().Get("Array")
	storagePrototype  = browser.Global("Storage", "prototype")
)

// allKeys returns an array of a store's keys.
func allKeys(store js.Value) (js.Value, error) {
	// On a broken store Firefox lists no keys; only length tells.
	length, err := browser.Get(store, "length")
	if err != nil {
		return length, err
	}
	// The browser's own store has its keys as properties, which is the quick way.
	if prototype, _ := browser.Method(jsObject, "getPrototypeOf", store); prototype.Equal(storagePrototype) {
		return browser.Method(jsObject, "keys", store)
	}
	key, _ := browser.Get(store, "key")
	empty, err := browser.Call(jsArray, js.Undefined(), length)
	if err != nil || !browser.Is(length, js.TypeNumber) || !browser.Is(key, js.TypeFunction) {
		return empty, errors.New("the store needs length and key(i), to list its keys")
	}
	return browser.Method(jsArray, "from", empty.Call("keys"), key, store)
}

func (a *area) call(name string, args ...any) (js.Value, error) {
	store, err := a.object()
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

// object fetches localStorage on every call, because a player can allow or
// block storage while the game runs.
func (a *area) object() (js.Value, error) {
	if !a.own.IsUndefined() {
		return a.own, nil
	}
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
