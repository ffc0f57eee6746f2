//go:build js && wasm

package storage

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
)

// A record is one write or removal of a key. It never changes, and no two share
// an id, so a tab can write without reading first and a race leaves both sides.
// All that it says is in its id, which makes the records quick to list.
type record struct {
	id     string
	key    string
	stamp  int64  // Orders the records of a store.
	marked bool   // The store's marker was in localStorage when it was made.
	over   string // If localStorage did not take the change, the fingerprint of what it held.
	page   string // The fingerprint of the path of the page that made it.
	text   *text  // Nil for a removal.

	stored   bool // It is known to be in the database.
	removals int  // How many uncommitted batches remove it.
	told     bool // A watcher has heard that it lost a race.
}

// A text is a value. A save and its copy share one, in memory and on disk.
type text struct {
	id      string
	length  int
	value   js.Value // A string, which takes none of Go's memory.
	records []*record
}

func newText(value js.Value) *text {
	return &text{id: strconv.FormatUint(rand.Uint64(), 36), length: boxed.Invoke(value).Length(), value: value}
}

var (
	boxed    = browser.Global("Object")
	slice    = browser.Global("String", "prototype", "slice")
	thisPage = fingerprint(browser.Global("location", "pathname"))
)

// fingerprint tells strings apart, and null from all of them.
func fingerprint(item js.Value) string {
	if !browser.Is(item, js.TypeString) {
		return "none"
	}
	value, _ := browser.Bytes(item)
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(value)), 16)
}

func (r *record) spell(prefix string) string {
	var t text
	if r.text != nil {
		t = *r.text
	}
	return fmt.Sprintf("%s %s %d %t %s %s %s %d", prefix, r.key, r.stamp, r.marked, r.over, r.page, t.id, t.length)
}

// parseRecord undoes spell. It returns nil for anything else.
func parseRecord(id string) (prefix string, r *record) {
	f := strings.Split(id, " ")
	if len(f) != 8 {
		return "", nil
	}
	r = &record{id: id, key: f[1], marked: f[3] == "true", over: f[4], page: f[5], stored: true}
	r.stamp, _ = strconv.ParseInt(f[2], 10, 64)
	if f[6] != "" {
		r.text = &text{id: f[6]}
		r.text.length, _ = strconv.Atoi(f[7])
	}
	return f[0], r
}

func (r *record) live() bool { return r.removals == 0 }

// outdated reports whether the record holds a value that a replay has displaced.
func (r *record) outdated() bool { return r.stamp == 0 }

// spilled reports whether the record's value was too much for localStorage.
func (r *record) spilled() bool { return r.over != "" && r.text != nil }

// chunkLength keeps a chunk under 64 KiB. Chromium drops a larger value that is
// written as the page closes.
const chunkLength = 30_000

// chunks returns the start of the keys that the text is stored under.
func (t *text) chunks(prefix string) string { return prefix + " ~" + t.id + "/" }

func (t *text) write(tx *transaction, prefix string) {
	tx.carries(t.length)
	for at := 0; at < t.length; at += chunkLength {
		chunk, _ := browser.Call(slice, t.value, at, at+chunkLength)
		tx.request("put", chunk, fmt.Sprintf("%s%09d", t.chunks(prefix), at))
	}
}

func anyLive(records []*record) bool { return slices.ContainsFunc(records, (*record).live) }
