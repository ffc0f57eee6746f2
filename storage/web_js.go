//go:build js && wasm

package storage

import (
	"bytes"
	"errors"
	"sync"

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
		if !w.postponed {
			w.send()
		}
		w.postponed = false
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
	keys, err := local.keysUnder(w.prefix)
	return append(without(keys, markerKey), w.keysWithoutStubs()...), err
}

func (w web) Features() host.Features {
	return host.Features{Scarce: true, Foreign: local.foreign, Copies: w.copies, CopiesFull: w.copiesFull, Watch: w.watch}
}
