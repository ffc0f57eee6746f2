// Command bench measures savekit beside the code that a game would otherwise
// write. One run does one job on one state, natively or in a browser, and prints
// its figures as JSON. make bench runs them all, through run.js.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

var (
	job   = flag.String("job", "calls", "calls, others, growth, memory, frames, or state to print the state")
	shape = flag.String("shape", "world", "the shape of the state")
	size  = flag.Int("size", 1e5, "about how many bytes of JSON the state takes")
	seed  = flag.Uint64("seed", 1, "the seed of the state")
	with  = flag.String("with", "Write", "how memory and frames save: bare, Write or WriteDeferred")
)

var shapes = map[string]func() any{
	"world": jobOn(newWorld), "idle": jobOn(newIdle), "dialogue": jobOn(newDialogue),
	"colony": jobOn(newColony), "dungeon": jobOn(newDungeon), "tree": jobOn(newTree), "blob": jobOn(newBlob),
}

func main() {
	flag.Parse()
	if shapes[*shape] == nil {
		log.Fatalf("there is no shape %q", *shape)
	}
	check(json.NewEncoder(os.Stdout).Encode(shapes[*shape]()))
}

func jobOn[T any](build func(*rand.Rand, int) (*T, *int)) func() any {
	return func() any {
		g := game[T]{place: newPlace()}
		defer g.remove()
		g.state, g.tick = build(rand.New(rand.NewPCG(*seed, 0)), *size)
		switch *job {
		case "calls":
			return g.timeCalls()
		case "others":
			return g.timeOthers()
		case "growth":
			return g.timeGrowth()
		case "memory":
			return g.measureMemory()
		case "frames":
			offer(g.saver(g.open("bench", "")))
		case "state":
			return g.state
		}
		log.Panicf("there is no job %q here", *job)
		return nil
	}
}

// A game is a state and a place to save it. Every save advances its tick.
type game[T any] struct {
	place
	state *T
	tick  *int
}

func (g game[T]) open(key, secret string) *profile.Profile[T] {
	return g.openIn(g.store, key, secret)
}

func (g game[T]) openIn(store *storage.Storage, key, secret string) *profile.Profile[T] {
	return must(profile.New(profile.Config[T]{
		Key: key, Version: 1, Storage: store, Secret: secret,
		Serialize:   func() (T, error) { *g.tick++; return *g.state, nil },
		Deserialize: func(T) error { return nil },
		Summary: func() map[string]string {
			return map[string]string{"place": "Old gate", "tick": strconv.Itoa(*g.tick)}
		},
		OnError: func(_ string, err error) { log.Fatal(err) },
	}))
}

func (g game[T]) bareWrite() { *g.tick++; g.write(must(json.Marshal(g.state))) }
func (g game[T]) bareRead()  { check(json.Unmarshal(g.read(), new(T))) }

// saver returns the way to save that the flag -with names.
func (g game[T]) saver(p *profile.Profile[T]) func() {
	return map[string]func(){
		"bare":          g.bareWrite,
		"Write":         func() { check(p.Write("a")) },
		"WriteDeferred": func() { check(p.WriteDeferred("a")) },
	}[*with]
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
