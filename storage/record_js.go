//go:build js && wasm

package storage

import (
	"fmt"
	"hash/crc32"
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

var thisPage = fingerprint(browser.Global("location", "pathname"))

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

func (r *record) isAfter(other *record) bool {
	return r.stamp > other.stamp || r.stamp == other.stamp && r.id > other.id
}

// explains reports whether localStorage would hold item after the record's change.
func (r *record) explains(item js.Value) bool {
	if r.text == nil {
		return item.IsNull()
	}
	return item.Equal(r.text.value) || item.Equal(stub) || r.spilled() && r.over == fingerprint(item)
}

// outdated reports whether the record holds a value that a replay has displaced.
func (r *record) outdated() bool { return r.stamp == 0 }

// spilled reports whether the record's value was too much for localStorage.
func (r *record) spilled() bool { return r.over != "" && r.text != nil }

func anyLive(records []*record) bool { return slices.ContainsFunc(records, (*record).live) }
