package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strconv"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func open[T any](store *storage.Storage, state *T, tick *int, secret string) *profile.Profile[T] {
	return must(profile.New(profile.Config[T]{
		Key: "bench", Version: 1, Storage: store, Secret: secret,
		Serialize:   func() (T, error) { *tick++; return *state, nil },
		Deserialize: func(T) error { return nil },
		Summary:     func() map[string]string { return map[string]string{"place": "Old gate", "tick": strconv.Itoa(*tick)} },
	}))
}

// compare prints one row: how many times faster than the baseline savekit is.
func compare[T any](name string, state *T, tick *int) {
	place := newPlace()
	defer place.remove()
	p := open(place.store, state, tick, "")
	bareWrite := func() { *tick++; place.write(must(json.Marshal(state))) }
	bareRead := func() { check(json.Unmarshal(place.read(), new(T))) }

	writes := medians(
		contender{run: bareWrite},
		contender{run: func() { check(p.WriteDeferred("a")) }, after: func() { check(p.Flush()) }},
		contender{run: func() { check(p.Write("a")) }},
	)
	reads := medians(contender{run: bareRead}, contender{run: func() { must(p.Read("a")) }})
	memory := peakOfWrite(place.store, state, tick) / float64(len(place.read()))

	must(p.Delete("a"))
	// At 1 MB a browser may hold one or two slots fewer, and the baseline reads
	// its one save that many times.
	slots := 0
	for ; slots < 20; slots++ {
		err := p.Write(strconv.Itoa(slots))
		if errors.Is(err, storage.ErrQuota) {
			break
		}
		check(err)
	}
	lists := medians(contender{run: func() {
		for range slots {
			bareRead()
		}
	}}, contender{run: func() { must(p.List()) }})
	check(p.Close())

	fmt.Printf("| %s | %s | %s | %s | %s | %.1f× |\n", name, ratio(reads[0], reads[1]),
		ratio(writes[0], writes[1]), ratio(writes[0], writes[2]), ratio(lists[0], lists[1]), memory)
}

// peakOfWrite returns the extra bytes that are live as a write stores its
// value, when it holds the most: the codec's buffer, the old save and the new.
func peakOfWrite[T any](store *storage.Storage, state *T, tick *int) float64 {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	var peak float64
	p := open(storagetest.Faulty(store, func(op storagetest.Op, _ string) error {
		if op == storagetest.Set {
			peak = max(peak, live())
		}
		return nil
	}), state, tick, "")
	runtime.GC() // With the next one, this empties every pool.
	before := live()
	check(p.Write("a"))
	return peak - before
}
