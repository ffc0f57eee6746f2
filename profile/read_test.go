package profile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func TestEachBadSaveHasItsErrorAndIsGuarded(t *testing.T) {
	for text, want := range map[string]error{
		`{"version":1,"timestamp":1,"data":{"level":1}`: profile.ErrParse,
		`[1]`:         profile.ErrCorrupt,
		`{"level":1}`: profile.ErrCorrupt,
		`{"version":1.5,"timestamp":1,"data":{}}`:             profile.ErrCorrupt,
		`{"version":1,"timestamp":"now","data":{}}`:           profile.ErrCorrupt,
		`{"version":1,"timestamp":1,"data":null}`:             profile.ErrCorrupt,
		`{"version":1,"timestamp":1,"data":{"level":""}}`:     profile.ErrCorrupt,
		`{"checksum":"","version":1,"timestamp":1,"data":{}}`: profile.ErrCorrupt,
		`{"version":0,"timestamp":1,"data":{}}`:               profile.ErrVersionUnsupported,
		`{"version":2,"timestamp":1,"data":{}}`:               profile.ErrVersionUnsupported,
		`{"savekit":2,"version":"new"}`:                       profile.ErrVersionUnsupported,
		strings.Repeat("[", 20000):                            storage.ErrTooLarge,
	} {
		is, store := setUp(t)
		put(t, store, "a", text)
		g := start(t, store)
		fails(t, errOf(g.Peek("a")), want)
		fails(t, errOf(g.Read("a")), want, `slot "a"`)
		guarded(t, g.Write("a"), slot.Rejected)
		is.Equal(get(t, store, "a"), text)

		is.NoErr(g.Replace("a"))
		copyOf(t, store, text)
		g.Saves("a", 2)
	}
}

func TestASaveWrittenByHandLoads(t *testing.T) {
	is, store := setUp(t)
	put(t, store, "a", `{ "data": {"level": 7}, "slot": 3, "timestamp": 1.7e12, "version": 1.0 }`)
	is.Equal(start(t, store).Loads("a", 7).Info.Timestamp.UnixMilli(), int64(1.7e12))
}

func TestAFileCopiedToAnotherSlotLoadsButNotInAnotherGame(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	put(t, store, "b", get(t, store, "a"))
	is.Equal(start(t, store).Loads("b", 1).Slot, "b")

	is.NoErr(store.Save("mine.a.save", get(t, store, "a")))
	other := start(t, store, func(c *config) { c.Key = "mine" })
	fails(t, errOf(other.Read("a")), profile.ErrCorrupt, `"cave"`)
	fails(t, other.Import("c", get(t, store, "a")), profile.ErrCorrupt, `"cave"`)
}

func TestAFailedReadGuardsUntilAReadOrDeleteSucceeds(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1, 2)
	store, b := breakable(store)
	g := start(t, store)
	for _, lift := range []func() error{func() error { return errOf(g.Read("a")) }, func() error { return errOf(g.Delete("a")) }} {
		b.set(storagetest.Get, key("a"), errInjected)
		fails(t, errOf(g.Read("a")), storage.ErrRead) // and no backup is loaded
		b.mend()
		is.NoErr(errors.Join(errOf(g.Peek("a")), errOf(g.List())))
		guarded(t, g.Write("a"), slot.ReadFailed)
		is.NoErr(lift())
		g.Saves("a", 3)
	}
}

func TestAReadInProgressGuards(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("other", 1).Saves("a", 2)
	var g *testkit.Game
	var during map[string]error
	g = start(t, store, func(c *config) {
		c.Deserialize = func(state) error {
			for name := range during {
				during[name] = g.Write(name)
			}
			return nil
		}
	})
	during = map[string]error{"a": nil}
	is.NoErr(errOf(g.Read("a")))
	guarded(t, during["a"], slot.ReadFailed)

	during = map[string]error{"other": nil}
	is.NoErr(errOf(g.ReadLatest()))
	guarded(t, during["other"], slot.ReadFailed)
	g.Saves("a", 3).Saves("other", 3)
}

func TestPeekMigratesAndTouchesNothing(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, version(2), migrating)
	start(t, store).Saves("a", 1)
	peeked, err := g.Peek("a")
	is.NoErr(err)
	is.True(peeked.Level == 101 && g.State.Level == 0)
	guarded(t, g.Write("a"), slot.Conflict)
}

func TestDeserializeGetsAFreshValue(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("a", 1)
	g.State.Note = "left over"
	g.Loads("a", 1)
	is.Equal(g.State.Note, "")
}

func TestReadLatestCountsAsReadingEverySoundSlot(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	start(t, store, version(2)).Saves("newer", 1)
	start(t, store).Saves("b", 2).Saves("broken", 3).Saves("a", 4)
	put(t, store, "broken", "")

	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Slot == "a" && g.State.Level == 4 && !loaded.Recovered)
	is.Equal(loaded.Skipped, []string{"broken"})
	g.Saves("b", 5)
	guarded(t, g.Write("newer"), slot.Rejected)
}

func TestReadLatestRanksADamagedSlotByItsBackup(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("stale", 1).Saves("sound", 2).Saves("fresh", 3, 4)
	put(t, store, "stale", "")
	put(t, store, "fresh", "")
	g := start(t, store)
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Slot == "fresh" && loaded.Recovered && g.State.Level == 4)
	is.Equal(loaded.Skipped, []string{"stale"})
}

func TestReadLatestOfOnlyDamageIsNotNotFound(t *testing.T) {
	_, store := setUp(t)
	put(t, store, "a", "")
	fails(t, errOf(start(t, store).ReadLatest()), profile.ErrParse)
}

func TestAFailedReadLatestGuardsEverySave(t *testing.T) {
	for name, spoil := range map[string]func(*storage.Storage, *breaker){
		"too new":      func(s *storage.Storage, _ *breaker) { start(t, s, version(2)).Saves("z", 9) },
		"newer format": func(s *storage.Storage, _ *breaker) { put(t, s, "z", `{"savekit":2}`) },
		"rejected":     func(s *storage.Storage, _ *breaker) { put(t, s, "z", `{"version":1,"timestamp":9e12,"data":[]}`) },
		"unreadable":   func(_ *storage.Storage, b *breaker) { b.set(storagetest.Get, key("b"), errInjected) },
		"unlistable":   func(_ *storage.Storage, b *breaker) { b.set(storagetest.Keys, "", errInjected) },
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			start(t, store).Saves("b", 1).Saves("a", 2)
			store, b := breakable(store)
			g := start(t, store)
			spoil(store, b)
			_, err := g.ReadLatest()
			is.True(err != nil && !errors.Is(err, profile.ErrNotFound) && g.State.Level == 0)
			b.mend()

			guarded(t, g.Write("a"), slot.ReadFailed)
			g.Saves("unused", 1, 2)
			guarded(t, g.WriteDeferred("a"), slot.ReadFailed)
			g.Loads("b", 1)
			start(t, store).Loads("a", 2)
			g.Saves("a", 3)
			is.NoErr(g.Close())
		})
	}
}

func TestReadLatestOfNothingLiftsTheGuards(t *testing.T) {
	_, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store)
	b.set(storagetest.Get, "", errInjected)
	fails(t, errOf(g.Read("a")), errInjected)
	b.mend()
	fails(t, errOf(g.ReadLatest()), profile.ErrNotFound)
	g.Saves("a", 1)
}

func TestASecretTellsTamperingFromDamage(t *testing.T) {
	is, store := setUp(t)
	start(t, store, secret("s")).Saves("a", 1, 2)
	start(t, store).Loads("a", 2) // a game that drops its secret still reads
	signed := get(t, store, "a")

	start(t, store).Saves("unsigned", 99)
	start(t, store, secret("guess")).Saves("forged", 99)
	for _, text := range []string{get(t, store, "unsigned"), get(t, store, "forged"), `{"version":1,"timestamp":1,"data":{"level":99}}`} {
		put(t, store, "a", text)
		g := start(t, store, secret("s"))
		guarded(t, g.Write("a"), slot.Rejected)
		fails(t, errOf(g.Read("a")), profile.ErrTampered)
		fails(t, g.Import("b", text), profile.ErrTampered)
		is.Equal(get(t, store, "a"), text)
	}

	put(t, store, "a", strings.Replace(signed, `"level":2`, `"level":9`, 1))
	is.True(start(t, store, secret("s")).Loads("a", 2).Recovered)
}
