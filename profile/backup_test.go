package profile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func TestUnusualWritesKeepWhatTheyOverwrite(t *testing.T) {
	for name, overwrite := range map[string]func(*storage.Storage) error{
		"Replace": func(s *storage.Storage) error { return start(t, s).Replace("a") },
		"Import": func(s *storage.Storage) error {
			return start(t, s).Import("a", `{"version":1,"timestamp":1,"data":{}}`)
		},
		"nothing read": func(s *storage.Storage) error { return start(t, s).Write("a") },
		"Restore": func(s *storage.Storage) error {
			backups, err := start(t, s).Backups("a")
			return errors.Join(err, start(t, s).Restore("a", backups[0].ID))
		},
		"another slot read": func(s *storage.Storage) error {
			g := start(t, s).Saves("options", 5)
			return errors.Join(errOf(g.Read("a")), errOf(g.Read("options")), g.Write("a"))
		},
		"a new game in another slot": func(s *storage.Storage) error {
			g := start(t, s)
			return errors.Join(errOf(g.Read("a")), g.At(0).Replace("b"), g.Write("a"))
		},
		"migration": func(s *storage.Storage) error {
			g := start(t, s, version(2), migrating)
			return errors.Join(errOf(g.Read("a")), g.Write("a"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			start(t, store).Saves("a", 1, 2)
			precious := get(t, store, "a")
			is.NoErr(overwrite(store))
			for range 8 {
				g := start(t, store, version(2), migrating)
				is.NoErr(errOf(g.Read("a")))
				g.Saves("a", 7, 8)
			}
			copyOf(t, store, precious)
			is.Equal(kept(t, start(t, store), "a")[len(kept(t, start(t, store), "a"))-1], 2)
		})
	}
}

func TestOrdinaryPlayKeepsNothing(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	for level := 1; level < 6; level++ {
		g := start(t, store)
		is.Equal(g.Loads("a", level).Ahead, "")
		is.Equal(len(kept(t, g.Saves("a", 0, level+1), "a")), 0)
	}
}

func TestRestoreMakesTheLatestSaveAndGuardsIt(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("a", 1, 2).Saves("b", 3)
	backups, err := g.Backups("a")
	is.NoErr(err)
	fails(t, g.Restore("b", backups[0].ID), profile.ErrNotFound)
	is.NoErr(g.Restore("a", backups[0].ID))

	guarded(t, g.Write("a"), slot.Conflict)
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Slot == "a" && g.State.Level == 1 && loaded.Info.Timestamp.Equal(backups[0].Timestamp))
	g.Saves("a", 4)
}

func TestABadCopyBlocksNothingAndIsNeverLoaded(t *testing.T) {
	elsewhere := storage.InMemory()
	start(t, elsewhere).Saves("a", 66)
	start(t, elsewhere, func(c *config) { c.Key = "mine" }).Saves("a", 66)
	for name, text := range map[string]string{
		"damaged": "garbage", "in a future format": `{"savekit":2}`,
		"another save": get(t, elsewhere, "a"), "another game's": testkit.Contents(t, elsewhere)["mine.a.save"],
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			start(t, store).Saves("a", 1, 2)
			is.NoErr(testkit.History(store).Save(copyOf(t, store, get(t, store, "a")), text))
			put(t, store, "a", "")
			g := start(t, store)
			backups, err := g.Backups("a")
			is.NoErr(err)
			is.True(len(backups) == 2 && g.Restore("a", backups[1].ID) != nil)
			is.True(g.Loads("a", 1).Recovered)
			g.Saves("a", 3).Loads("a", 3)
		})
	}
}

func TestMisnamedCopiesAreNeverLoaded(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1).Saves("b", 66)
	text := get(t, store, "b")
	for _, k := range []string{
		strings.Replace(copyOf(t, store, text), "cave.b.", "cave.a.", 1), "cave.a.copy", "cave.a..copy", "cave.a.s-1.copy",
		"cave.a.x-1-1-1-1-1.copy", "cave.a.s-zzzzzzzzzzzz-1-1-1-1.copy", "cave.a.s-zzzzzzzzz-1-1-1-1.copy", "cave.c.s-1-1-1-1-1.copy",
	} {
		is.NoErr(testkit.History(store).Save(k, text))
	}
	is.NoErr(store.Remove(key("a")))
	g := start(t, store)
	is.Equal(names(t, g), []string{"b", "a"})
	is.True(g.Loads("a", 1).Recovered)
	g.Saves("a", 2).Saves("c", 3)
	put(t, store, "a", "")
	g.Loads("a", 2)
}

func TestACopyFromANewerVersionIsPassedOverAndKept(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	start(t, store, version(2)).Saves("a", 2, 3)
	put(t, store, "a", "")
	g := start(t, store)
	is.True(g.Loads("a", 1).Recovered)
	is.Equal(kept(t, g.Saves("a", 4, 5, 6, 7), "a"), []int{3, 1, -1})
}

func TestASpoiledCopyOfTheLastSaveIsMadeAgainByARead(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1, 2)
	is.NoErr(testkit.History(store).Save(copyOf(t, store, get(t, store, "a")), ""))
	is.Equal(start(t, store).Loads("a", 2).Ahead, "")
	put(t, store, "a", "")
	start(t, store).Loads("a", 2)
}

func TestNoBackupsMeansNoWayBack(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, noBackups).Saves("a", 1, 2)
	is.NoErr(g.Replace("a"))
	is.Equal(len(testkit.Copies(t, store)), 0)

	start(t, store).Saves("a", 3) // leaves copies
	put(t, store, "a", "")
	fails(t, errOf(g.Read("a")), profile.ErrParse)
	is.Equal(len(g.BackedUp("a")), 0)
}

func TestAFailedBackupIsReportedAndTheSaveStands(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	b.set(storagetest.Set, ".copy", errInjected)
	g := start(t, store).Saves("a", 1, 2)
	g.Loads("a", 2)
	is.Equal(len(g.Reported()), 1)
	fails(t, g.Reported()[0], errInjected, "back up")
}

func TestALostQuoteBeforeManyBracketsIsDamage(t *testing.T) {
	is, store := is.New(t), storage.InMemory()
	g := start(t, store)
	g.State.Note = strings.Repeat("[", 600)
	g.Saves("a", 1, 2)
	put(t, store, "a", strings.Replace(get(t, store, "a"), `"[`, `#[`, 1))
	is.True(g.Loads("a", 2).Recovered)
}

func TestDamageThatCouldNotBeKeptAtOnceIsKeptByTheNextWrite(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store).Saves("a", 1, 2)
	put(t, store, "a", "garbage")
	b.set(storagetest.Set, "", errInjected)
	is.True(g.Loads("a", 2).Recovered)
	b.mend()
	g.Saves("a", 3)
	copyOf(t, store, "garbage")
}
