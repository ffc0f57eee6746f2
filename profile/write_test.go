package profile_test

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func TestASlotNeverReadCanBeWrittenUnlessSomeoneElseHas(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1).Saves("b", 1).Saves("broken", 1, 2)
	put(t, store, "broken", "")
	g := start(t, store)
	start(t, store).Saves("b", 2).Saves("c", 2)
	is.NoErr(errOf(g.List()))

	g.Saves("a", 3)
	guarded(t, g.Write("b"), slot.Conflict)
	guarded(t, g.Write("c"), slot.Conflict)
	guarded(t, g.Write("broken"), slot.Rejected)
}

func TestASlotThatWasOutOfReachAtTheStartIsNotOverwritten(t *testing.T) {
	for _, op := range []storagetest.Op{storagetest.Get, storagetest.Keys} {
		_, store := setUp(t)
		start(t, store).Saves("a", 1)
		store, b := breakable(store)
		b.set(op, "", errInjected)
		g := start(t, store)
		fails(t, g.Write("a"), storage.ErrRead)
		b.mend()
		guarded(t, g.Write("a"), slot.Conflict)
	}
}

func TestReplaceWillNotOverwriteWhatItCannotCopy(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store).Saves("a", 1)
	b.set(storagetest.Get, key("a"), errInjected)
	fails(t, g.Replace("a"), storage.ErrRead, "delete it")
	is.NoErr(start(t, store, noBackups).Replace("a"))
	is.NoErr(errOf(g.Delete("a")))
}

func TestAFailingCallbackStoresNothing(t *testing.T) {
	for word, spoil := range map[string]testkit.Option{
		"injected": func(c *config) { c.Serialize = func() (state, error) { return state{}, errInjected } },
		"boom":     func(c *config) { c.Serialize = func() (state, error) { panic("boom") } },
	} {
		is, store := setUp(t)
		start(t, store).Saves("a", 1)
		before := testkit.Contents(t, store)
		g := start(t, store, spoil)
		for _, err := range []error{g.Write("a"), g.Replace("a"), g.WriteDeferred("a"), g.WriteDeferred("a")} {
			fails(t, err, profile.ErrSerialize, word)
		}
		is.Equal(testkit.Contents(t, store), before)
		is.Equal(len(g.Reported()), 1) // the deferred write, once
	}
}

func TestOnErrorHearsOfTheFirstRefusalAndMayDoAnything(t *testing.T) {
	is, store := setUp(t)
	var g *testkit.Game
	heard := 0
	g = start(t, store, func(c *config) {
		c.OnError = func(name string, err error) {
			heard++
			guarded(t, err, slot.Conflict)
			guarded(t, g.Write(name), slot.Conflict)
			panic("this panic is expected")
		}
	})
	for round := 1; round <= 2; round++ {
		start(t, store).Saves("a", round)
		for range 3 {
			guarded(t, g.Write("a"), slot.Conflict)
		}
		is.Equal(heard, round)
		g.Loads("a", round)
	}
}

// overtaken runs between while a write of level 1 is inside Serialize.
func overtaken(t *testing.T, store *storage.Storage, between func(*testkit.Game)) error {
	var g *testkit.Game
	var once atomic.Bool
	g = start(t, store, func(c *config) {
		c.Serialize = func() (state, error) {
			snapshot := g.State
			if !once.Swap(true) {
				between(g)
			}
			return snapshot, nil
		}
	})
	return g.At(1).Write("a")
}

func TestAnOlderSnapshotNeverLandsOnANewerOneOrALaterLoad(t *testing.T) {
	is, store := setUp(t)
	is.NoErr(overtaken(t, store, func(g *testkit.Game) { g.Saves("a", 2) }))
	guarded(t, overtaken(t, store, func(g *testkit.Game) { g.Loads("a", 2) }), slot.Conflict)
	start(t, store).Loads("a", 2)
	guarded(t, overtaken(t, store, func(g *testkit.Game) { is.NoErr(errOf(g.Delete("a"))) }), slot.Conflict)
	is.Equal(len(names(t, start(t, store))), 0)
}

func TestAWriteThatOvertakesReplaceKeepsTheCopy(t *testing.T) {
	is, store := setUp(t)
	var g *testkit.Game
	overtake := false
	g = start(t, store, func(c *config) {
		c.Serialize = func() (state, error) {
			if overtake {
				overtake = false
				g.Saves("a", 2)
			}
			return g.State, nil
		}
	})
	g.Saves("a", 1)
	overtake = true
	is.NoErr(g.Replace("a"))
	is.Equal(kept(t, g, "a"), []int{1})
}

func TestANewSaveOutranksOneFromTheFutureThatWasDamagedOrOutOfReach(t *testing.T) {
	for _, damaged := range []bool{true, false} {
		is, store := setUp(t)
		const future = `{"version":1,"timestamp":9e12,"data":{}}`
		store, b := breakable(store)
		put(t, store, "old", future)
		if damaged {
			start(t, store).Loads("old", 0)
			put(t, store, "old", "")
		} else {
			b.set(storagetest.Keys, "", errInjected)
		}
		g := start(t, store)
		b.mend()
		loaded, err := g.Saves("new", 1).ReadLatest()
		is.NoErr(err)
		is.Equal(loaded.Slot, "new")
	}
}

func TestConcurrentUseEndsOnTheLastState(t *testing.T) {
	is, store := setUp(t)
	var level atomic.Int64
	g := start(t, store, func(c *config) {
		c.Serialize = func() (state, error) { return state{Level: int(level.Load())}, nil }
	})
	var wg sync.WaitGroup
	for _, write := range []func(string) error{g.Write, g.Write, g.WriteDeferred, g.WriteDeferred, g.Replace} {
		wg.Go(func() {
			for range 20 {
				level.Add(1)
				if err := errors.Join(write("a"), errOf(g.List()), errOf(g.Peek("a"))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	is.NoErr(g.Close())
	g.Loads("a", 100)
}

func TestThrottleCountsFromTheLastSuccessfulWrite(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	synctest.Test(t, func(t *testing.T) {
		serialized := 0
		g := start(t, store, func(c *config) { c.Serialize = func() (state, error) { serialized++; return state{}, nil } })
		throttled := func(name string, want bool) {
			t.Helper()
			before := serialized
			written, err := g.WriteThrottled(name, time.Minute)
			is.NoErr(err)
			is.True(written == want && want == (serialized > before))
		}
		throttled("a", true)
		throttled("b", true)
		time.Sleep(59 * time.Second)
		throttled("a", false)
		is.NoErr(g.Write("b"))
		time.Sleep(time.Second)
		throttled("b", false)

		b.set(storagetest.Set, "", errInjected)
		fails(t, errOf(g.WriteThrottled("a", time.Minute)), errInjected)
		b.mend()
		throttled("a", true)
		is.NoErr(errOf(g.Delete("a")))
		throttled("a", true)

		is.NoErr(g.WriteDeferred("c"))
		throttled("c", false)
		is.NoErr(g.Close())
	})
}

func TestAThrottledSkipAllocatesNothing(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("勇者", 1)
	is.Equal(testing.AllocsPerRun(100, func() { _, _ = g.WriteThrottled("勇者", time.Hour) }), 0.0)
}

func TestAWriteTakesNoMoreStepsAmongManySlotsOrCopies(t *testing.T) {
	is := is.New(t)
	synctest.Test(t, func(t *testing.T) {
		var steps []storagetest.Op
		g := start(t, storagetest.Faulty(storage.InMemory(), func(op storagetest.Op, _ string) error { steps = append(steps, op); return nil }))
		stepsOfAWrite := func() []storagetest.Op {
			steps = nil
			g.Saves("a", 1)
			return steps
		}
		g.Saves("a", 1, 2, 3, 4)
		few := stepsOfAWrite()
		is.Equal(few, []storagetest.Op{storagetest.Lock, storagetest.Get, storagetest.Set, storagetest.Set, storagetest.Remove})

		for i := range 1000 {
			g.Saves(strconv.Itoa(i), 1)
		}
		for range 12 {
			is.NoErr(g.Replace("a"))
		}
		for pause := 24 * time.Hour; pause > time.Second; pause = pause * 9 / 10 {
			time.Sleep(pause)
			g.Saves("a", 1)
		}
		is.Equal(len(g.BackedUp("a")), 23) // and the copy of the save itself
		is.Equal(stepsOfAWrite(), few)
	})
}
