//go:build js && wasm

package storage

import (
	"strings"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// copies is the place for history, which takes none of localStorage.
type copies struct{ *journal }

const copyPrefix = "copy:"

func (r *record) isCopy() bool { return strings.HasPrefix(r.key, copyPrefix) }

func (j *journal) copies() host.Values {
	mu.Lock()
	defer mu.Unlock()
	if !j.loaded {
		return nil
	}
	return copies{j}
}

func (j *journal) copiesFull() bool {
	mu.Lock()
	defer mu.Unlock()
	return j.broken
}

func (c copies) Get(key string, _ int) ([]byte, bool, error) {
	mu.Lock()
	defer mu.Unlock()
	c.checkMarker()
	for _, r := range c.records[copyPrefix+key] {
		if r.live() {
			value, err := browser.Bytes(r.text.value)
			return value, err == nil, err
		}
	}
	return nil, false, nil
}

func (c copies) Set(key string, value []byte) error {
	mu.Lock()
	defer mu.Unlock()
	c.checkMarker()
	c.dropKey(copyPrefix + key)
	c.add(&record{key: copyPrefix + key, stamp: c.lastStamp, marked: c.seen, text: textOf(value)})
	return nil
}

func (c copies) Remove(key string) error {
	mu.Lock()
	defer mu.Unlock()
	c.dropKey(copyPrefix + key)
	return nil
}

func (c copies) Keys() (keys []string, err error) {
	mu.Lock()
	defer mu.Unlock()
	c.checkMarker()
	for name, records := range c.records {
		if key, isCopy := strings.CutPrefix(name, copyPrefix); isCopy && anyLive(records) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
