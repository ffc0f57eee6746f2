package profile_test

import (
	"encoding/base64"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// cramped returns a game whose store has no byte to spare. Slot "a" has two
// routine copies and a kept one, and slot "broken" is damaged and has one copy.
func cramped(t *testing.T) (*testkit.Game, *storage.Storage) {
	store, capacity := testkit.Platform(t), 1<<20
	store = testkit.Limited(store, &capacity)
	is.New(t).NoErr(store.Save("other.a.recent.save", "another game's"))
	g := start(t, store).Saves("broken", 1).Saves("a", 1)
	is.New(t).NoErr(g.At(2).Replace("a"))
	g.Saves("a", 3)
	put(t, store, "broken", "garbage")
	fill(t, store, &capacity, 0)
	return g, store
}

func TestCopiesGiveWayToASaveRoutineOnesFirst(t *testing.T) {
	is := is.New(t)
	g, store := cramped(t)
	g.State.Note = strings.Repeat("x", 300)
	is.Equal(g.Saves("a", 4).BackedUp("a"), []int{1})
	is.Equal(len(g.Reported()), 0)
	g.State.Note = strings.Repeat("x", 450)
	is.Equal(len(g.Saves("a", 5).BackedUp("a")), 0)
	fails(t, g.Reported()[0], storage.ErrQuota, "keep backup")

	g.State.Note = strings.Repeat("x", 600)
	fails(t, g.Write("a"), storage.ErrQuota)
	is.Equal(testkit.Contents(t, store)["other.a.recent.save"], "another game's")
	is.True(g.Loads("broken", 1).Recovered) // its last good copy never gave way
}

func TestInAFullStoreTheLastSaveStillHasACopy(t *testing.T) {
	g, store := cramped(t)
	g.Saves("a", 4, 5, 6)
	put(t, store, "a", "")
	g.Loads("a", 6)
}

func TestCopiesDoNotGiveWayInVain(t *testing.T) {
	g, store := cramped(t)
	before := testkit.Contents(t, store)
	g.State.Note = strings.Repeat("x", 1000)
	fails(t, g.Write("a"), storage.ErrQuota)
	fails(t, g.Replace("a"), storage.ErrQuota)
	is.New(t).Equal(testkit.Contents(t, store), before)
}

func TestAStoreThatTakesNothingBackCostsNoPreciousCopy(t *testing.T) {
	is := is.New(t)
	_, store := cramped(t)
	store, b := breakable(store)
	g := start(t, store)
	g.Loads("a", 3)
	b.set(storagetest.Set, "", storage.ErrQuota)
	fails(t, g.Write("a"), storage.ErrQuota, "could not be put back")
	for range 5 {
		fails(t, g.Write("a"), storage.ErrQuota)
		fails(t, g.Replace("broken"), storage.ErrQuota)
	}
	is.Equal(g.BackedUp("a"), []int{1})
	is.True(g.Loads("broken", 1).Recovered)
}

func TestReadAndReplaceWorkInAFullStore(t *testing.T) {
	is := is.New(t)
	g, store := cramped(t)
	is.NoErr(errOf(g.Delete("a")))
	for filler := ""; store.Save("filler", filler) == nil; filler += "xxxx" {
	}
	is.True(g.Loads("broken", 1).Recovered)
	is.Equal(get(t, store, "broken"), "garbage")
	is.NoErr(g.At(5).Replace("broken"))
	is.NoErr(g.At(6).Replace("broken"))
	g.Loads("broken", 6)
}

func TestCaseTheStoreIsFullAndTheGameKeepsAutosaving(t *testing.T) {
	is := is.New(t)
	synctest.Test(t, func(t *testing.T) {
		capacity, steps := 1<<20, 0
		limited := testkit.Limited(storage.InMemory(), &capacity)
		g := start(t, storagetest.Faulty(limited, func(storagetest.Op, string) error { steps++; return nil }))
		for i := range 50 {
			g.Saves(strconv.Itoa(i), 1)
		}
		fill(t, limited, &capacity, 0)
		g.State.Note = strings.Repeat("x", 10_000)
		fails(t, g.Write("0"), storage.ErrQuota)
		steps = 0
		fails(t, g.Write("0"), storage.ErrQuota)
		is.Equal(steps, 3) // the lock, the check and the attempt

		capacity += 5000 // With the copies' room, that is enough.
		time.Sleep(time.Minute)
		g.Saves("0", 2)
	})
}

func TestCopiesTakeAtMostAQuarterOfAnOrigin(t *testing.T) {
	is, store := is.New(t), testkit.Scarce(storage.InMemory())
	g := start(t, store)
	g.State.Note = noise(250_000)
	g.Saves("a", 1, 2, 3)
	for level := 4; level < 11; level++ {
		for _, name := range []string{"a", "b", "c"} {
			is.NoErr(g.At(level).Replace(name))
			units := 0
			for key, value := range testkit.Copies(t, store) {
				units += len(key) + len([]rune(value))
			}
			is.True(units <= 5<<20/4)
		}
	}
	is.True(slices.Contains(kept(t, g, "a"), 3)) // the longest line
	put(t, store, "b", "")
	g.Loads("b", 10)
}

// noise returns text that hardly compresses.
func noise(length int) string {
	random := make([]byte, length*3/4)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	return base64.StdEncoding.EncodeToString(random)
}

func TestCaseAThousandDamagedSlots(t *testing.T) {
	is, store := is.New(t), storage.InMemory()
	costs := map[int]uint64{}
	for _, slots := range []int{250, 1000} {
		g := start(t, store)
		for i := range slots {
			is.NoErr(g.Replace(strconv.Itoa(i)))
			put(t, store, strconv.Itoa(i), "")
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		is.NoErr(errOf(start(t, store).ReadLatest()))
		runtime.ReadMemStats(&after)
		costs[slots] = after.TotalAlloc - before.TotalAlloc
	}
	is.True(costs[1000] < 7*costs[250]) // a quadratic cost would be 16 times
}
