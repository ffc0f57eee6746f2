package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

const slots = 20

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
	allocated := allocatedBy(func() { check(p.Write("a")) }) / float64(len(place.read()))

	must(p.Delete("a"))
	for i := range slots {
		check(p.Write(strconv.Itoa(i)))
	}
	// A browser has no room for 20 plain saves of 1 MB, so the baseline reads one 20 times.
	lists := medians(contender{run: func() {
		for range slots {
			bareRead()
		}
	}}, contender{run: func() { must(p.List()) }})
	check(p.Close())

	fmt.Printf("| %s | %s | %s | %s | %s | %.1f× |\n", name, ratio(reads[0], reads[1]),
		ratio(writes[0], writes[1]), ratio(writes[0], writes[2]), ratio(lists[0], lists[1]), allocated)
}

// allocatedBy returns the bytes that one call allocates, which bounds its peak.
func allocatedBy(call func()) float64 {
	var before, after runtime.MemStats
	call()
	runtime.ReadMemStats(&before)
	for range 10 {
		call()
	}
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc-before.TotalAlloc) / 10
}
