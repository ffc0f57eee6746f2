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

// skipped holds the stores that preload found and did not load, each with its
// spilled keys, of which localStorage may have no trace. It is nil until then.
var skipped map[string]map[string]bool

func skip(prefix string, spilled []string) {
	if skipped[prefix] == nil {
		skipped[prefix] = map[string]bool{}
	}
	for _, key := range spilled {
		skipped[prefix][key] = true
	}
}

// loadLikelyStores loads the smallest stores. If the page has named none yet, it
// also loads all those that a page at this path has written.
func loadLikelyStores(ids []string) {
	lengths, ours, counted := map[string]int{}, map[string]bool{}, map[string]bool{}
	spilled := map[string][]string{}
	for _, id := range ids {
		if prefix, r := parseRecord(id); r != nil {
			ours[prefix] = ours[prefix] || r.page == thisPage && len(journals) == 0 || journals[prefix] != nil
			if r.text != nil && !counted[r.text.id] {
				counted[r.text.id] = true
				lengths[prefix] += r.text.length
			}
			if r.spilled() {
				spilled[prefix] = append(spilled[prefix], r.key)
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
			skip(prefix, spilled[prefix])
		}
	}
}
