package main

import (
	"encoding/json"
	"runtime"
	"runtime/debug"
	"time"
)

// measureMemory saves twice, so that the second save finds the first. It gives
// the memory held before, and the most that saving added to it, both over the
// size of the JSON.
func (g game[T]) measureMemory() figures {
	p := g.open("bench", "")
	debug.FreeOSMemory() // Building the state left garbage.
	before := held()

	stop, peak := make(chan struct{}), make(chan float64)
	go func() {
		for most := before; ; most = max(most, held()) {
			select {
			case <-time.After(time.Millisecond):
			case <-stop:
				peak <- max(most, held())
				return
			}
		}
	}()
	for range 2 {
		g.saver(p)()
		check(p.Flush())
	}
	close(stop)
	added := <-peak - before

	size := float64(len(must(json.Marshal(g.state))))
	return figures{"state": before / size, "peak": added / size}
}

// held returns the bytes that Go holds from the system, garbage included. Go
// gives memory back slowly, so a peak outlasts the pause between two samples.
func held() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.Sys - stats.HeapReleased)
}
