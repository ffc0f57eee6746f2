package testkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// A Rig builds an empty store that calls step before each I/O step, and fails
// the step if that returns an error. survivors returns each way in which the
// store might be found after a crash at that moment. rest lets enough time pass
// for the system to write out what was not synced.
type Rig func(t *testing.T, step func() error) (store *storage.Storage, survivors func() []*storage.Storage, rest func())

// empty is the level of a slot that holds nothing.
const empty = 0

// Before each operation slot "a" holds level 3, with backups of 2 and 1, and
// slot "other" holds level 9.
type operation struct {
	name     string
	slot     string
	from, to int
	keeps    bool // It owes the old level a kept copy.
	damaged  bool // The slot is damaged first.
	vanished bool // Its value is removed first.
	check    func(after *Game, full bool) bool
	run      func(g *Game, in inputs) error
}

// inputs are the code of slot "other", one of all slots from when "a" held 2, and
// the ID of that backup.
type inputs struct{ code, bundle, backup string }

var operations = []operation{
	{name: "write", slot: "a", from: 3, to: 4, run: func(g *Game, in inputs) error { return g.At(4).Write("a") }},
	{name: "first write", slot: "b", from: empty, to: 4, run: func(g *Game, in inputs) error { return g.At(4).Write("b") }},
	{name: "throttled", slot: "a", from: 3, to: 4, run: func(g *Game, in inputs) error { return Err(g.At(4).WriteThrottled("a", 0)) }},
	{name: "deferred", slot: "a", from: 3, to: 4, run: func(g *Game, in inputs) error {
		return errors.Join(g.At(4).WriteDeferred("a"), g.Close())
	}},
	{name: "replace", slot: "a", from: 3, to: 4, keeps: true, run: func(g *Game, in inputs) error { return g.At(4).Replace("a") }},
	{name: "import", slot: "a", from: 3, to: 9, keeps: true, run: func(g *Game, in inputs) error { return g.Import("a", in.code) }},
	{name: "restore", slot: "a", from: 3, to: 2, keeps: true, run: func(g *Game, in inputs) error { return g.Restore("a", in.backup) }},
	{name: "copy", slot: "a", from: 3, to: 9, keeps: true, run: func(g *Game, in inputs) error { return g.Copy("other", "a") }},
	{name: "rename", slot: "b", from: empty, to: 3, check: renamed, run: func(g *Game, in inputs) error { return g.Rename("a", "b") }},
	{name: "import all", slot: "a", from: 3, to: 2, keeps: true, run: func(g *Game, in inputs) error { return g.ImportAll(in.bundle) }},
	{name: "delete", slot: "a", from: 3, to: empty, run: func(g *Game, in inputs) error { return Err(g.Delete("a")) }},
	{name: "adopt", slot: "b", from: empty, to: 4, run: func(g *Game, in inputs) error {
		return Err(g.Adopt("b", json.RawMessage(`{"level":4}`), 1, time.Unix(1, 0)))
	}},
	{name: "read", slot: "a", from: 3, to: 3, run: func(g *Game, in inputs) error { return Err(g.Read("a")) }},
	{name: "read latest", slot: "a", from: 3, to: 3, run: func(g *Game, in inputs) error { return Err(g.ReadLatest()) }},
	{name: "recover", slot: "a", from: 3, to: 3, damaged: true, run: func(g *Game, in inputs) error { return Err(g.Read("a")) }},
	{name: "replace damage", slot: "a", from: 3, to: 4, damaged: true, run: func(g *Game, in inputs) error { return g.At(4).Replace("a") }},
	{name: "recover vanished", slot: "a", from: 3, to: 3, vanished: true, run: func(g *Game, in inputs) error { return Err(g.Read("a")) }},
	{name: "look", slot: "a", from: 3, to: 3, run: func(g *Game, in inputs) error {
		return errors.Join(Err(g.List()), Err(g.Backups("a")), Err(g.Peek("a")), Err(g.Exists("a")), Err(g.Export("a")))
	}},
}

// renamed checks that the save and its history are under one name or the other.
func renamed(after *Game, full bool) bool {
	a, _ := after.Peek("a")
	b, _ := after.Peek("b")
	return (a.Level == 3 || b.Level == 3) && (full || slices.Contains(slices.Concat(after.BackedUp("a"), after.BackedUp("b")), 1))
}

// A fault fails one step, or with lasting set, every step from that one on.
type fault struct {
	name    string
	err     error
	lasting bool
	full    bool // The store has no room to spare, so copies must make some.
}

var faults = []fault{
	{name: "one error", err: errors.New("input/output error")},
	{name: "briefly full", err: storage.ErrQuota},
	{name: "crash", err: errors.New("the power is off"), lasting: true},
	{name: "crash on a full store", err: errors.New("the power is off"), lasting: true, full: true},
}

// Sweep fails each I/O step of each operation in turn, on plain saves and on
// compressed ones. Whatever survives must hold the old state or the new one,
// and the new one if the operation succeeded.
func Sweep(t *testing.T, rig Rig) {
	for _, op := range operations {
		for _, f := range faults {
			t.Run(op.name+"/"+f.name, func(t *testing.T) {
				for _, compress := range []bool{false, true} {
					step := 1
					for ; trial(t, rig, op, f, step, compress); step++ {
					}
					is.New(t).True(step > 1) // a fault fired
				}
			})
		}
	}
}

// trial reports whether the operation reached the step that was to fail.
func trial(t *testing.T, rig Rig, op operation, f fault, failAt int, compress bool) (fired bool) {
	is := is.New(t)
	var mu sync.Mutex
	armed, steps := false, 0
	arm := func(on bool) (was bool) { mu.Lock(); defer mu.Unlock(); was, armed = armed, on; return was }
	store, survivors, rest := rig(t, func() error {
		mu.Lock()
		defer mu.Unlock()
		if !armed {
			return nil
		}
		steps++
		if steps == failAt || f.lasting && steps > failAt {
			return f.err
		}
		return nil
	})
	note, capacity := "", 1<<30
	if f.full {
		store = storage.On(limited{store.Backend(), &capacity, func(measure func()) { was := arm(false); measure(); arm(was) }})
	}
	if compress {
		store, note = Scarce(store), strings.Repeat("long enough to compress ", 100)
	}

	earlier := Start(t, store)
	earlier.State.Note = note
	earlier.Saves("a", 1, 2).Saves("other", 7, 8, 9)
	g := Start(t, store)
	g.Loads("a", 2)
	bundle, bundleErr := g.ExportAll()
	g.Saves("a", 3)
	code, exportErr := g.Export("other")
	backups, backupsErr := g.Backups("a")
	is.NoErr(errors.Join(bundleErr, exportErr, backupsErr))
	given := inputs{code, bundle, backups[0].ID}
	if op.damaged || op.vanished || op.check != nil {
		rest() // A copy is not synced, so damage and a power cut at once may cost the last save.
	}
	if op.damaged {
		is.NoErr(store.Save("cave.a.save", "\x00\x00"))
	}

	if op.vanished {
		is.NoErr(store.Remove("cave.a.save"))
	}
	capacity = Size(t, store)
	g.State.Note += " and it has grown"

	arm(true)
	err := op.run(g, given)
	arm(false)
	capacity = 1 << 30
	if steps < failAt {
		is.NoErr(err) // With no fault it succeeds, on a full store too.
	}

	when := fmt.Sprintf("step %d, compressed %v, error %v", failAt, compress, err)
	for _, survivor := range survivors() {
		after := Start(t, survivor)
		after.Loads("other", 9)
		if _, readErr := after.At(empty).Read(op.slot); readErr != nil && !errors.Is(readErr, profile.ErrNotFound) {
			t.Fatalf("%s: %v", when, readErr)
		}
		level := after.State.Level
		if level != op.to && (level != op.from || err == nil) {
			t.Fatalf("%s: found level %d", when, level)
		}
		full := f.full || errors.Is(f.err, storage.ErrQuota)
		if op.check != nil && !op.check(after, full) {
			t.Fatalf("%s: something was lost", when)
		}
		if op.keeps && level == op.to && !full && !slices.Contains(after.BackedUp(op.slot), op.from) {
			t.Fatalf("%s: no copy of level %d was kept", when, op.from)
		}
	}

	// Once the fault has passed the game can go on, and its own half-finished
	// write is not taken for someone else's.
	if err := op.run(g, given); err != nil && !errors.Is(err, profile.ErrNotFound) {
		t.Fatalf("%s: trying again: %v", when, err)
	}
	return steps >= failAt
}
