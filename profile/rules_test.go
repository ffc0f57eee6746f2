package profile_test

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// These are the rules that matter only when two things happen at once.

func failLatest(t *testing.T, g *testkit.Game, b *breaker) {
	b.set(storagetest.Keys, "", errInjected)
	fails(t, errOf(g.ReadLatest()), errInjected)
	b.mend()
}

func TestWhatLiftsAFailedReadLatest(t *testing.T) {
	for name, lift := range map[string]func(*testkit.Game, *storage.Storage) error{
		"Replace": func(g *testkit.Game, _ *storage.Storage) error { return g.Replace("b") },
		"Delete":  func(g *testkit.Game, _ *storage.Storage) error { return errOf(g.Delete("b")) },
		"an empty ReadLatest": func(g *testkit.Game, store *storage.Storage) error {
			saves := testkit.Contents(t, store)
			testkit.Empty(t, store)
			fails(t, errOf(g.ReadLatest()), profile.ErrNotFound)
			return errors.Join(store.Save(key("a"), saves[key("a")]), errOf(g.Adopt("a", []byte(`{}`), 1, someTime)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			start(t, store).Saves("a", 1).Saves("b", 2)
			faulty, b := breakable(store)
			g := start(t, faulty)
			failLatest(t, g, b)
			guarded(t, g.Write("a"), slot.ReadFailed)
			is.NoErr(lift(g, store))
			refusal, _ := errors.AsType[slot.GuardError](g.Write("a"))
			is.True(refusal.Guard != slot.ReadFailed)
		})
	}
}

func TestASnapshotFromBeforeAFailedReadLatestIsRefused(t *testing.T) {
	_, store := setUp(t)
	start(t, store).Saves("a", 7)
	faulty, b := breakable(store)
	guarded(t, overtaken(t, faulty, func(g *testkit.Game) { failLatest(t, g, b) }), slot.ReadFailed)
	start(t, store).Loads("a", 7)
}

func TestMendingSparesWhatAnotherProcessHasJustSaved(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1, 2)
	put(t, store, "a", "garbage")
	g := start(t, store, func(c *config) {
		c.Deserialize = func(state) error { return start(t, store).At(9).Replace("a") }
	})
	is.NoErr(errOf(g.Read("a")))
	guarded(t, g.Write("a"), slot.Conflict)
	start(t, store).Loads("a", 9)
}

// lateFailure stores a slot's value and then, if armed, says that it failed.
type lateFailure struct {
	storage.Backend
	armed *bool
}

func (l lateFailure) Set(k string, value []byte) error {
	if err := l.Backend.Set(k, value); err != nil || !*l.armed || k != key("a") {
		return err
	}
	return errInjected
}

func TestAFailedWriteThatLandedIsTheGamesOwnButAnImportIsNot(t *testing.T) {
	_, store := setUp(t)
	armed := false
	g := start(t, storage.On(lateFailure{store.Backend(), &armed})).Saves("a", 1)
	armed = true
	fails(t, g.At(2).Write("a"), errInjected)
	fails(t, g.At(3).Write("a"), errInjected)
	fails(t, g.Import("a", `{"version":1,"timestamp":1,"data":{"level":9}}`), errInjected)
	armed = false
	guarded(t, g.Write("a"), slot.Conflict)
	g.Loads("a", 9)
}

// fill leaves a limited store with no room but spare.
func fill(t *testing.T, store *storage.Storage, capacity *int, spare int) {
	*capacity = testkit.Size(t, store) + spare
}

func TestACopyThatFoundNoRoomIsKeptAfterTheSaveOrItsLossIsTold(t *testing.T) {
	for _, roomToMake := range []bool{true, false} {
		is, store := setUp(t)
		capacity := 1 << 20
		store = testkit.Limited(store, &capacity)
		if roomToMake {
			start(t, store).Saves("other", 100, 200, 300)
		}
		start(t, store, noBackups).Saves("a", 10)
		g := start(t, store)
		fill(t, store, &capacity, 0)
		is.NoErr(g.At(2).Replace("a"))
		is.Equal(slices.Contains(g.BackedUp("a"), 10), roomToMake)
		if is.Equal(len(g.Reported()) == 0, roomToMake); !roomToMake {
			fails(t, g.Reported()[0], storage.ErrQuota, "keep a copy")
		}
	}
}

func TestEqualCopiesAreKeptOnce(t *testing.T) {
	is, store := setUp(t)
	faulty, b := breakable(store)
	g := start(t, faulty).Saves("a", 1)
	b.set(storagetest.Set, key("a"), errInjected)
	fails(t, g.Replace("a"), errInjected)
	once := testkit.Contents(t, store)
	fails(t, g.Replace("a"), errInjected)
	is.Equal(testkit.Contents(t, store), once)
}

func TestAKeptCopyGivesWayOnlyToASave(t *testing.T) {
	is, store := setUp(t)
	capacity := 1 << 20
	store = testkit.Limited(store, &capacity)
	g := start(t, store)
	g.State.Note = strings.Repeat("x", 5000)
	g.Saves("a", 1).State.Note = ""
	is.NoErr(g.At(2).Replace("a"))
	fill(t, store, &capacity, 0)
	fails(t, errOf(g.Adopt("b", []byte(`{"note":"`+strings.Repeat("y", 1000)+`"}`), 1, someTime)), storage.ErrQuota)
	is.Equal(g.BackedUp("a"), []int{1})
}

func TestAnOlderSnapshotNeitherReplacesANewerPendingOneNorStaysPending(t *testing.T) {
	for name, newer := range map[string]func(*testkit.Game, string) error{
		"pending": (*testkit.Game).WriteDeferred, "stored": (*testkit.Game).Write,
	} {
		is, store := setUp(t)
		faulty, b := breakable(store)
		var g *testkit.Game
		var once atomic.Bool
		g = start(t, faulty, func(c *config) {
			c.Serialize = func() (state, error) {
				snapshot := g.State
				if !once.Swap(true) {
					is.NoErr(newer(g.At(2), "a"))
				}
				return snapshot, nil
			}
		})
		if name == "pending" {
			b.set(storagetest.Set, "", errInjected)
		}
		is.NoErr(g.At(1).WriteDeferred("a"))
		b.mend()
		is.NoErr(g.Close())
		start(t, store).Loads("a", 2)
	}
}

func TestWritingOrDeletingASlotEndsItsAdoption(t *testing.T) {
	for _, end := range []func(*testkit.Game) error{
		func(g *testkit.Game) error { return g.Replace("a") },
		func(g *testkit.Game) error { return errOf(g.Delete("a")) },
	} {
		is, store := setUp(t)
		faulty, b := breakable(store)
		g := start(t, faulty, noBackups)
		b.set(storagetest.Set, "", storage.ErrQuota)
		fails(t, errOf(g.Adopt("a", []byte(`{"level":1}`), 1, someTime)), storage.ErrQuota)
		b.mend()
		is.NoErr(errors.Join(end(g), store.Remove(key("a"))))
		fails(t, errOf(g.Read("a")), profile.ErrNotFound)
		adopts(t, start(t, store, noBackups), "a", false)
	}
}

// zxKitOrigin has one save that zx-kit left.
type zxKitOrigin struct{ storage.Backend }

func (zxKitOrigin) Features() host.Features {
	return host.Features{Foreign: func(string) (map[string][]byte, error) {
		return map[string][]byte{"a": []byte(`{"version":1,"timestamp":5,"data":{"level":3}}`)}, nil
	}}
}

func TestZxKitsEntriesAreConverted(t *testing.T) {
	store := storage.On(zxKitOrigin{storage.InMemory().Backend()})
	start(t, store).Loads("a", 3)
	is.New(t).True(strings.HasPrefix(get(t, store, "a"), `{"savekit":1,"checksum":`))
}

func TestAWriteMakesARepeatedErrorReportableAgain(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, func(c *config) {
		serialize := c.Serialize
		c.Serialize = func() (state, error) {
			if s, _ := serialize(); s.Level > 0 {
				return s, nil
			}
			return state{}, errInjected
		}
	})
	for round := 1; round <= 2; round++ {
		for range 3 {
			fails(t, g.At(0).WriteDeferred("a"), errInjected)
		}
		is.Equal(len(g.Saves("a", 1).Reported()), round)
	}
}
