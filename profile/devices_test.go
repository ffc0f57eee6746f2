package profile_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// Two devices behind a sync of *.save, with renames, deletions and adopted saves.

func TestARenamedSlotWithALongNameStaysDeleted(t *testing.T) {
	const name = "Before the final boss" // A backup's key has only its hash.
	is, here := setUp(t)
	there := storage.InMemory()
	start(t, here).Saves("a", 1)
	mirror(t, here, there)
	other := start(t, there)
	is.NoErr(errors.Join(other.Rename("a", name), errOf(other.Delete(name))))
	mirror(t, there, here)
	for range 2 {
		fails(t, errOf(start(t, here).ReadLatest()), profile.ErrNotFound)
	}
}

func TestARunRenamedOntoASlotThatIsStillPlayedElsewhereIsKept(t *testing.T) {
	is, here := setUp(t)
	there := storage.InMemory()
	start(t, here).Saves("long", 101, 102, 103)
	start(t, here).Saves("auto", 1, 2, 3)
	mirror(t, here, there)
	is.NoErr(start(t, here).Rename("long", "auto"))
	play(t, there, 4, 4, 0)
	put(t, here, "auto", get(t, there, "auto"))
	is.Equal(kept(t, play(t, here, 5, 9, 0), "auto"), []int{103, 3})
}

func TestARenameElsewhereOfAnOlderSaveIsToldAsARollback(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, here *storage.Storage) {
		there := storage.InMemory()
		g := start(t, here).Saves("a", 1)
		mirror(t, here, there)
		g.Saves("a", 2, 3)
		time.Sleep(time.Minute)
		is.NoErr(start(t, there).Rename("a", "b"))
		mirror(t, there, here)
		g = start(t, here)
		is.NoErr(g.Restore("b", g.Loads("b", 1).Ahead))
		g.Loads("b", 3)
	})
}

func TestANewGameElsewhereIsBehindAnAdoptedRun(t *testing.T) {
	is, here := setUp(t)
	there := storage.InMemory()
	g := start(t, here)
	is.NoErr(errOf(g.Adopt("auto", json.RawMessage(`{"level":90}`), 1, someTime)))
	is.NoErr(start(t, there).At(1).Replace("auto"))
	mirror(t, there, here)
	is.NoErr(g.Restore("auto", g.Loads("auto", 1).Ahead))
	g.Loads("auto", 90)
}

func TestADeletionByADeviceWhoseClockIsBehindHolds(t *testing.T) {
	is, here := setUp(t)
	start(t, here).Saves("a", 1)
	put(t, here, "a", `{"savekit":1,"sequence":5,"version":1,"timestamp":5,"data":{"level":2}}`)
	start(t, here).Loads("a", 2)
	put(t, here, "a.deleted", `{"savekit":1,"sequence":7,"version":0,"timestamp":7,"data":null}`)
	is.NoErr(here.Remove(key("a")))
	for range 2 {
		fails(t, errOf(start(t, here).ReadLatest()), profile.ErrNotFound)
	}
}

func TestARenameOnAnotherDeviceTakesThisDevicesRunsAlong(t *testing.T) {
	for _, reused := range []bool{false, true} {
		is, here := setUp(t)
		there := storage.InMemory()
		is.NoErr(play(t, here, 1, 9, 0).At(50).Replace("auto"))
		mirror(t, here, there)
		other := start(t, there)
		if is.NoErr(other.Rename("auto", "mine")); reused {
			other.Saves("auto", 1)
		}
		mirror(t, there, here)
		g := start(t, here)
		is.NoErr(errOf(g.ReadLatest()))
		is.Equal(g.Loads("mine", 50).Ahead, "")
		is.Equal(kept(t, g, "mine"), []int{50, 9})
	}
}

func TestADeletedSlotStaysDeletedOnceItsNoteHasGone(t *testing.T) {
	is, here := setUp(t)
	there := storage.InMemory()
	start(t, here).Saves("run", 1)
	mirror(t, here, there)
	is.NoErr(errOf(start(t, there).Delete("run")))
	mirror(t, there, here)
	start(t, here)
	is.NoErr(here.Remove(key("run.deleted")))
	fails(t, errOf(start(t, here).ReadLatest()), profile.ErrNotFound)
}

func TestAnOldSaveThatWasDeletedElsewhereStaysGoneOnceItsNoteHas(t *testing.T) {
	is, here := setUp(t)
	there := storage.InMemory()
	other := start(t, there)
	adopts(t, other, "a", true)
	is.NoErr(errOf(other.Delete("a")))
	mirror(t, there, here)
	adopts(t, start(t, here), "a", false)

	is.NoErr(here.Remove(key("a.deleted"))) // As a hundred later deletions would.
	adopts(t, start(t, here), "a", false)
}
