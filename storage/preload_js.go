//go:build js && wasm

package storage

import (
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/savekit/savekit/internal/host"
)

const (
	// loadPatience is how long a game's start waits for a database that is silent.
	loadPatience = 2 * time.Second
	// strangersLength is how many characters of other pages' stores are loaded on
	// the chance that this one wants them. A portal's games share an origin.
	strangersLength = 2 << 20
)

func init() { host.Preload = preload }

// load returns a store's journal, which it has read if it could wait for that.
func load(prefix string) *journal {
	mu.Lock()
	defer mu.Unlock()
	isNew := skipped != nil && skipped[prefix] == nil && journals[prefix] == nil
	j := journalOf(prefix)
	j.loaded = j.loaded || isNew // There is nothing to wait for.
	j.awaitLoad()
	return j
}

func (j *journal) awaitLoad() { db.await(loadPatience, j.ready) }

func (j *journal) ready() bool { return j.loaded || j.reading == 0 }

func preload() {
	mu.Lock()
	defer mu.Unlock()
	listed := false
	db.transact(func(tx *transaction) {
		tx.listKeys("", loadLikelyStores)
	}, func(error) { listed = true })
	db.await(loadPatience, func() bool {
		for _, j := range journals {
			if !j.ready() {
				return false
			}
		}
		return listed
	})
}

// skipped holds the stores that preload found and did not load, each with the keys
// that only IndexedDB has a trace of. It is nil until then.
var skipped map[string]map[string]bool

// lacksStub reports whether a record's value would pass for missing until its store has loaded.
func lacksStub(prefix string, r *record) bool {
	missing := func(key string) bool { item, _ := local.getItem(prefix + key); return item.IsNull() }
	return r.spilled() && missing(r.key) && (!r.marked || !missing(markerKey)) // With no marker, it may have been cleared.
}

// loadLikelyStores loads the smallest stores. If the page has named none yet, it
// also loads all those that a page at this path has written.
func loadLikelyStores(ids []string) {
	lengths, ours, counted := map[string]int{}, map[string]bool{}, map[string]bool{}
	unseen := map[string]map[string]bool{}
	for _, id := range ids {
		if prefix, r := parseRecord(id); r != nil {
			ours[prefix] = ours[prefix] || r.page == thisPage && len(journals) == 0 || journals[prefix] != nil
			if r.text != nil && !counted[r.text.id] {
				counted[r.text.id] = true
				lengths[prefix] += r.text.length
			}
			if unseen[prefix] == nil {
				unseen[prefix] = map[string]bool{}
			}
			if lacksStub(prefix, r) {
				unseen[prefix][r.key] = true
			}
		}
	}
	prefixes := slices.Collect(maps.Keys(ours))
	sort.SliceStable(prefixes, func(a, b int) bool { return lengths[prefixes[a]] < lengths[prefixes[b]] })
	room := strangersLength
	skipped = map[string]map[string]bool{}
	for _, prefix := range prefixes {
		if !ours[prefix] {
			room -= lengths[prefix]
		}
		if ours[prefix] || room >= 0 {
			journalOf(prefix)
		} else {
			skipped[prefix] = unseen[prefix]
		}
	}
}
