package profile_test

import (
	"errors"
	"strings"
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

func TestRoutineBackupsAreTheRunsStartAndARecentOne(t *testing.T) {
	is, store := setUp(t)
	synctest.Test(t, func(t *testing.T) {
		start(t, store).Saves("a", 1)
		g := start(t, store)
		g.Loads("a", 1)
		g.Saves("a", 2, 3, 4)
		time.Sleep(5*time.Minute - time.Second)
		is.Equal(g.Saves("a", 5).BackedUp("a"), []int{2, 1})
		time.Sleep(time.Second)
		is.Equal(g.Saves("a", 6, 7).BackedUp("a"), []int{5, 1})
	})
	for key := range testkit.Contents(t, store) {
		is.True(strings.HasSuffix(key, ".save"))
	}
}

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
			is.Equal(get(t, store, "a.kept-1"), precious)
		})
	}
}

func TestKeptCopiesAreBounded(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	for level := 1; level <= 13; level++ {
		is.NoErr(g.At(level).Replace("a"))
	}
	is.Equal(g.BackedUp("a"), []int{12, 11, 10, 9, 8})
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

func TestRecoverySkipsBadBackupsButNeverATooNewOne(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	start(t, store, version(2)).Saves("a", 2, 3)
	put(t, store, "a", "")
	fails(t, errOf(start(t, store).Read("a")), profile.ErrVersionUnsupported)

	put(t, store, "a.recent", `{"savekit":2}`)
	fails(t, errOf(start(t, store).Read("a")), profile.ErrVersionUnsupported)

	put(t, store, "a.recent", "garbage")
	g := start(t, store)
	is.True(g.Loads("a", 1).Recovered)
	backups, err := g.Backups("a")
	is.NoErr(err)
	fails(t, g.Restore("a", backups[1].ID), profile.ErrParse)
}

func TestNoBackupsMeansNoWayBack(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, noBackups).Saves("a", 1, 2)
	is.NoErr(g.Replace("a"))
	is.Equal(len(testkit.Contents(t, store)), 1)

	start(t, store).Saves("a", 3) // leaves copies
	put(t, store, "a", "")
	fails(t, errOf(g.Read("a")), profile.ErrParse)
	is.Equal(len(g.BackedUp("a")), 0)
}

func TestAFailedBackupIsReportedAndTheSaveStands(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	b.set(storagetest.Set, "recent", errInjected)
	g := start(t, store).Saves("a", 1, 2)
	g.Loads("a", 2)
	is.Equal(len(g.Reported()), 1)
	fails(t, g.Reported()[0], errInjected, "back up")
}

// cramped returns a game whose store has no byte to spare. Slot "a" has a
// routine and a kept copy, and slot "broken" is damaged and has one backup.
func cramped(t *testing.T) (*testkit.Game, *storage.Storage) {
	store, capacity := testkit.Platform(t), 1<<20
	store = testkit.Limited(store, &capacity)
	is.New(t).NoErr(store.Save("other.a.recent.save", "another game's"))
	g := start(t, store).Saves("broken", 1, 2).Saves("a", 1)
	is.New(t).NoErr(g.At(2).Replace("a"))
	g.Saves("a", 3)
	put(t, store, "broken", "garbage")
	capacity = 0
	for _, value := range testkit.Contents(t, store) {
		capacity += len(value)
	}
	return g, store
}

func TestCopiesGiveWayToASaveRoutineOnesFirst(t *testing.T) {
	is := is.New(t)
	g, store := cramped(t)
	g.State.Note = strings.Repeat("x", 100)
	is.Equal(g.Saves("a", 4).BackedUp("a"), []int{1})
	is.Equal(len(g.Reported()), 0)
	g.State.Note = strings.Repeat("x", 250)
	is.Equal(len(g.Saves("a", 5).BackedUp("a")), 0)
	fails(t, g.Reported()[0], storage.ErrQuota, "kept-1")

	g.State.Note = strings.Repeat("x", 350)
	fails(t, g.Write("a"), storage.ErrQuota)
	is.Equal(testkit.Contents(t, store)["other.a.recent.save"], "another game's")
	is.True(g.Loads("broken", 1).Recovered) // its last good copy never gave way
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
	b.set(storagetest.Set, "", storage.ErrQuota)
	for range 5 {
		fails(t, g.Write("a"), storage.ErrQuota)
		fails(t, g.Replace("broken"), storage.ErrQuota)
	}
	is.Equal(g.BackedUp("a"), []int{1})
	is.True(g.Loads("broken", 1).Recovered)
	fails(t, g.Reported()[0], storage.ErrQuota, "a.recent")
}

func TestALostQuoteBeforeManyBracketsIsDamage(t *testing.T) {
	is, store := is.New(t), storage.InMemory()
	g := start(t, store)
	g.State.Note = strings.Repeat("[", 600)
	g.Saves("a", 1, 2)
	put(t, store, "a", strings.Replace(get(t, store, "a"), `"[`, `#[`, 1))
	is.True(g.Loads("a", 1).Recovered)
}

func TestReadAndReplaceWorkInAFullStore(t *testing.T) {
	is := is.New(t)
	g, store := cramped(t)
	is.NoErr(errOf(g.Delete("a")))
	for filler := ""; store.Save("filler", filler) == nil; filler += "x" {
	}
	is.True(g.Loads("broken", 1).Recovered)
	is.Equal(get(t, store, "broken"), "garbage")
	is.NoErr(g.At(5).Replace("broken"))
	is.NoErr(g.At(6).Replace("broken"))
	g.Loads("broken", 6)
}

func TestDamageThatCouldNotBeKeptAtOnceIsKeptByTheNextWrite(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store).Saves("a", 1, 2)
	put(t, store, "a", "garbage")
	b.set(storagetest.Set, "", errInjected)
	is.True(g.Loads("a", 1).Recovered)
	b.mend()
	g.Saves("a", 3)
	is.Equal(get(t, store, "a.kept-1"), "garbage")
}
