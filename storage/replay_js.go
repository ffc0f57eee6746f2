//go:build js && wasm

package storage

import (
	"slices"
	"strings"
	"syscall/js"
	"time"

	"github.com/savekit/savekit/internal/host"
)

// reader is the part of a journal that learns what the database holds.
type reader struct {
	loaded     bool            // It has been read at least once.
	readOn     js.Value        // The connection that it was last read on.
	unreadable error           // Why the last reading failed.
	reading    int             // Readings under way, or due after this one.
	changed    map[string]bool // Keys that another tab has changed, and the watchers have not heard of.
	arriving   map[string]bool // Keys that are known to have spilled, and have not been read since.
	clears     int             // How many of another tab's clear() calls have yet to be acted on.
}

// refresh reads the store's records, and the texts that are not in memory yet.
func (j *journal) refresh() {
	j.reading = min(j.reading+1, 2)
	if j.reading == 2 {
		return
	}
	j.checkMarker()
	var ids []string
	var fresh []*record
	var requests map[*text]js.Value
	db.transact(func(tx *transaction) {
		j.readOn = db.connection
		tx.listKeys(j.prefix+" ", func(keys []string) {
			ids, fresh, requests = keys, j.unknown(keys), map[*text]js.Value{}
			for _, r := range fresh {
				if t := r.text; t != nil && t.value.IsUndefined() && requests[t].IsUndefined() {
					tx.carries(t.length)
					requests[t] = tx.request("getAll", startingWith(t.chunks(j.prefix)))
				}
			}
		})
	}, func(err error) {
		again := j.reading == 2
		j.reading, j.unreadable = 0, err
		if !again {
			clear(j.arriving)
		}
		if err == nil {
			for t, request := range requests {
				t.read(request)
			}
			j.merge(ids, fresh)
			j.send()
		}
		if again {
			j.refresh()
		}
	})
}

// unknown returns the records among ids that the journal lacks.
func (j *journal) unknown(ids []string) (fresh []*record) {
	known, texts := map[string]bool{}, map[string]*text{}
	for _, r := range j.all() {
		known[r.id] = true
		if r.text != nil {
			texts[r.text.id] = r.text
		}
	}
	for _, id := range ids {
		_, r := parseRecord(id)
		if chunk, isChunk := strings.CutPrefix(id, j.prefix+" ~"); isChunk {
			// Chunks sort last. A text is left over when two tabs each remove one of its records.
			if name, _, _ := strings.Cut(chunk, "/"); texts[name] == nil {
				texts[name] = &text{id: name}
				j.drop(&record{id: id, text: texts[name]})
			}
		} else if r != nil && !known[id] {
			if r.text != nil {
				if texts[r.text.id] == nil {
					texts[r.text.id] = r.text
				}
				r.text = texts[r.text.id]
			}
			fresh = append(fresh, r)
		}
	}
	return fresh
}

// merge brings the journal in line with the database, which has the given ids.
func (j *journal) merge(ids []string, fresh []*record) {
	j.checkMarker()
	before := j.all()
	for _, r := range fresh {
		j.remember(r)
		old, wasReplaced := j.replaced[r.key]
		if r.text != nil && (r.text.value.IsUndefined() || wasReplaced && old.Equal(r.text.value)) {
			j.drop(r)
		}
	}
	for _, r := range before {
		if _, found := slices.BinarySearch(ids, r.id); r.stored && !found {
			j.vanished(r)
		}
	}
	if !j.loaded && (j.cleared || j.baseline == 0 && j.records[settledKey] != nil) {
		j.reset(fresh)
	} else if !j.loaded {
		j.replay(fresh)
	}
	isFirst := !j.loaded
	j.loaded = true
	j.checkMarker()
	for _, r := range fresh {
		if r.over == "" && !j.changed[r.key] {
			continue // The browser has yet to tell of it, or has done so.
		}
		if j.holds(r) {
			// A running tab puts its own stubs, and may have removed the key since.
			if r.spilled() && isFirst {
				j.putStub(r.key)
			}
			j.changed[r.key] = true
			j.tellChanged(r.key)
		}
	}
	j.tellLosers(false)
}

// vanished forgets a record that another tab has removed. If nothing replaced a
// spilled value, the database has been emptied, and the value is stored again,
// unless it is older than the marker: then localStorage has been cleared since.
func (j *journal) vanished(r *record) {
	j.forget(r)
	if r.spilled() && r.live() && j.records[r.key] == nil && (!r.marked || r.stamp >= j.born) {
		j.add(&record{key: r.key, stamp: r.stamp, marked: r.marked, over: r.over, text: r.text})
	}
}

// replay makes the changes that localStorage has lost. Where it has lost none,
// it is right even if it differs: something else has changed it.
func (j *journal) replay(records []*record) {
	for _, r := range records {
		if !inLocalStorage(r.key) || !r.live() || j.records[r.key][0] != r {
			continue
		}
		item, err := j.item(r.key)
		holder := j.holder(r.key, item)
		if err == nil && holder != r && r.marked && r.stamp > j.baseline {
			if r.spilled() || j.putItem(r.key, r.text) != nil {
				j.putStub(r.key)
			}
			_, marked := j.advanceMarker()
			if holder == nil && !item.IsNull() && !item.Equal(stub) {
				j.add(&record{key: r.key, marked: marked, text: newText(item)})
			}
			j.tell(host.Event{Kind: host.Changed, Key: r.key})
		} else if r.text == nil && now()-r.stamp > (24*time.Hour).Milliseconds() {
			j.dropKey(r.key) // The removal has long been on disk.
		}
	}
}
