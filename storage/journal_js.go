//go:build js && wasm

package storage

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// A journal is what one store keeps in IndexedDB: the last change to each key,
// in case localStorage loses it; the values that localStorage has no room for;
// and the history. All of it is in memory too, because reads cannot wait.
type journal struct {
	prefix   string
	records  map[string][]*record // By key, newest first.
	replaced map[string]js.Value  // Values that this tab overwrote before it knew their records.
	watches  []*watch
	marker
	reader
	writer
}

// journals has one journal for each prefix.
var journals = map[string]*journal{}

func journalOf(prefix string) *journal {
	j := journals[prefix]
	if j == nil {
		j = &journal{prefix: prefix, records: map[string][]*record{}, replaced: map[string]js.Value{}}
		j.arriving, j.changed, j.failed = map[string]bool{}, map[string]bool{}, map[string]*failure{}
		maps.Copy(j.arriving, skipped[prefix])
		journals[prefix] = j
		if len(journals) == 1 {
			listenToPage()
			askBrowser("persisted")
		}
		j.refresh()
	}
	return j
}

// stub stands in localStorage for a value that is in IndexedDB alone. A savekit
// that knows nothing of that takes it for a save of a later format, and so
// never overwrites it.
var stub = js.ValueOf(`{"savekit":1000,"in":"IndexedDB"}`)

// lostValue is what a stub reads as once IndexedDB has been emptied. It is no
// save, so the slot counts as damaged and not as empty.
var lostValue = js.ValueOf("This save was in IndexedDB, which the browser has emptied.")

// get returns a key's value as a string, or null.
func (j *journal) get(key string) (js.Value, error) {
	item, err := j.item(key)
	if err != nil {
		return item, err
	}
	if item.IsNull() {
		j.checkMarker()
	}
	switch r := j.holder(key, item); {
	case j.arriving[key]:
		return item, host.ErrArriving
	case r != nil && r.text != nil:
		return r.text.value, nil
	case !item.Equal(stub):
		return item, nil
	case !j.ready():
		return item, host.ErrArriving
	case !j.loaded:
		return item, fmt.Errorf("the save is in IndexedDB, which cannot be read: %w", j.unreadable)
	}
	return lostValue, nil
}

// holder returns the record that accounts for what localStorage holds, if any.
func (j *journal) holder(key string, item js.Value) *record {
	for _, r := range j.records[key] {
		if r.live() && r.explains(item) {
			return r
		}
	}
	return nil
}

// holds reports whether a record is the one that accounts for its key.
func (j *journal) holds(r *record) bool {
	item, err := j.item(r.key)
	return err == nil && j.holder(r.key, item) == r
}

// keysWithoutStubs returns the keys that localStorage has no trace of.
func (j *journal) keysWithoutStubs() (keys []string) {
	j.checkMarker()
	for key := range j.arriving {
		if item, _ := j.item(key); item.IsNull() {
			keys = append(keys, key)
		}
	}
	for key, records := range j.records {
		if !j.arriving[key] && slices.ContainsFunc(records, (*record).spilled) {
			item, _ := j.item(key)
			if r := j.holder(key, item); item.IsNull() && r != nil && r.spilled() {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// set changes a key in localStorage and notes that for the next batch. A nil
// text removes the key. A value that does not fit goes to the batch alone, if
// there is a watcher to hear of a late failure.
func (j *journal) set(key string, t *text) error {
	j.checkMarker()
	old, _ := j.item(key)
	r := &record{key: key, text: t}
	err := j.putItem(key, t)
	spill := errors.Is(err, ErrQuota) && j.loaded && j.watched(key)
	if err != nil && !spill {
		return err
	}
	if spill || t == nil && old.IsNull() {
		r.over = fingerprint(old)
	}
	if j.holder(key, old) == nil {
		j.replaced[key] = old
	}
	j.dropKey(key)
	r.stamp, r.marked = j.advanceMarker()
	j.add(r)
	for k, f := range j.failed {
		if k == key || f.waited {
			delete(j.failed, k)
		}
	}
	if spill {
		return j.noRoom // It is tried all the same, or no write could ever end that.
	}
	return nil
}

// item returns what localStorage holds under a key: a string, or null.
func (j *journal) item(key string) (js.Value, error) { return local.getItem(j.prefix + key) }

func (j *journal) setItem(key string, value any) error {
	_, err := local.call("setItem", j.prefix+key, value)
	return err
}

// putItem removes the key if t is nil.
func (j *journal) putItem(key string, t *text) error {
	if t != nil {
		return j.setItem(key, t.value)
	}
	_, err := local.call("removeItem", j.prefix+key)
	return err
}

// putStub is for a value that IndexedDB has committed. Where even the stub finds
// no room, the record's fingerprint is enough to find the value.
func (j *journal) putStub(key string) { _ = j.setItem(key, stub) }

// inLocalStorage reports whether a record's key is one of the store's. The
// others have a colon, which no key of a store may.
func inLocalStorage(key string) bool { return !strings.Contains(key, ":") }

func (j *journal) remember(r *record) {
	records := append([]*record{r}, j.records[r.key]...)
	sort.SliceStable(records, func(a, b int) bool { return records[a].isAfter(records[b]) })
	j.records[r.key] = records
	if r.text != nil {
		r.text.records = append(r.text.records, r)
	}
	j.lastStamp = max(j.lastStamp, r.stamp)
}

func (j *journal) forget(r *record) {
	j.records[r.key] = without(j.records[r.key], r)
	if len(j.records[r.key]) == 0 {
		delete(j.records, r.key)
	}
	if r.text != nil {
		r.text.records = without(r.text.records, r)
	}
}

func (j *journal) knows(r *record) bool { return slices.Contains(j.records[r.key], r) }

// all returns every record, in a list that is the caller's own.
func (j *journal) all() (all []*record) {
	for _, records := range j.records {
		all = append(all, records...)
	}
	return all
}

// without leaves list as it is, since a caller may be ranging over it.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// stringsOf returns the items of a JavaScript array. One string crosses into Go
// much faster than many.
func stringsOf(array js.Value) []string {
	joined, _ := browser.Bytes(array.Call("join", "\x00"))
	return strings.Split(string(joined), "\x00")
}
