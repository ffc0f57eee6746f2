package profile_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

const day = 24 * time.Hour

// onFakeTime runs a test on the platform's store. Its clock starts at midnight, UTC.
func onFakeTime(t *testing.T, run func(*testing.T, *is.I, *storage.Storage)) {
	store := testkit.Platform(t)
	synctest.Test(t, func(t *testing.T) { run(t, is.New(t), store) })
}

// play starts the game, continues, and saves each level from first to last.
func play(t *testing.T, store *storage.Storage, first, last int, pause time.Duration) *testkit.Game {
	t.Helper()
	g := start(t, store)
	if _, err := g.Read("auto"); !errors.Is(err, profile.ErrNotFound) {
		is.New(t).NoErr(err)
	}
	for level := first; level <= last; level++ {
		time.Sleep(pause)
		g.Saves("auto", level)
	}
	return g
}

// mirror does what a cloud rule for *.save does.
func mirror(t *testing.T, from, to *storage.Storage) {
	saves := testkit.Contents(t, from)
	for _, k := range saveKeys(t, to) {
		if _, found := saves[k]; !found {
			is.New(t).NoErr(to.Remove(k))
		}
	}
	for _, k := range saveKeys(t, from) {
		is.New(t).NoErr(to.SaveBytes(k, []byte(saves[k])))
	}
}

func TestCaseDamageLosesNoSave(t *testing.T) {
	for _, saves := range []int{1, 290} {
		onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
			play(t, store, 1, saves, time.Second)
			last := get(t, store, "auto")
			put(t, store, "auto", last[:len(last)/2])
			is.True(start(t, store).Loads("auto", saves).Recovered)
			is.Equal(get(t, store, "auto"), last)
		})
	}
}

func TestCaseTheFileVanishes(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("old", 1).Saves("auto", 2, 3)
	last := get(t, store, "auto")
	is.NoErr(store.Remove(key("auto")))

	g := start(t, store)
	found, err := g.Exists("auto")
	is.True(found && err == nil)
	is.Equal(names(t, g), []string{"auto", "old"})
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Recovered && g.State.Level == 3)
	is.Equal(get(t, store, "auto"), last)

	is.NoErr(store.Remove(key("auto")))
	g.Saves("auto", 4) // The running game goes on.
	is.NoErr(store.Remove(key("auto")))
	is.Equal(kept(t, start(t, store).Saves("auto", 0, 0, 0, 0), "auto"), []int{4}) // One that never looked loses nothing.
}

func TestCaseTheCloudPutsAnotherSaveInTheSlot(t *testing.T) {
	for name, arrive := range map[string]func(cloud *storage.Storage){
		"day 1 over day 300": func(*storage.Storage) {},
		"a new game":         func(cloud *storage.Storage) { is.New(t).NoErr(start(t, cloud).At(1).Replace("auto")) },
	} {
		t.Run(name, func(t *testing.T) {
			onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
				cloud := storage.InMemory()
				play(t, store, 1, 1, 0)
				mirror(t, store, cloud)
				play(t, store, 2, 300, time.Hour)
				time.Sleep(time.Hour)
				arrive(cloud)
				mirror(t, cloud, store)

				ahead := start(t, store).Loads("auto", 1).Ahead
				is.True(ahead != "")
				is.Equal(start(t, store).Loads("auto", 1).Ahead, ahead) // until the player has chosen
				play(t, store, 2, 60, day)
				g := start(t, store)
				is.Equal(g.Loads("auto", 60).Ahead, "")
				is.Equal(kept(t, g, "auto"), []int{300})
				is.NoErr(g.Restore("auto", ahead))
				is.Equal(g.Loads("auto", 300).Ahead, "")
			})
		})
	}
}

func TestTwoDevicesInTurnAreNeverAheadButAForkIsKept(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
		here, there := store, storage.InMemory()
		for level := 0; level < 100; level += 10 {
			play(t, here, level+1, level+5, time.Minute)
			play(t, here, level+6, level+10, time.Minute)
			mirror(t, here, there)
			g := start(t, there)
			is.Equal(g.Loads("auto", level+10).Ahead, "")
			is.Equal(len(kept(t, g, "auto")), 0)
			here, there = there, here
		}
		play(t, here, 101, 103, time.Minute)
		play(t, there, 201, 205, time.Minute)
		mirror(t, there, here)
		is.Equal(kept(t, play(t, here, 206, 220, time.Minute), "auto"), []int{103})
	})
}

func TestCaseAStuckStateIsAutosavedAndThePlayerRestarts(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
		const stuck = 9999
		for range 11 {
			time.Sleep(day - 3*time.Hour)
			play(t, store, 1, 36, 5*time.Minute)
		}
		for range 50 {
			play(t, store, stuck, stuck+5, time.Second)
		}
		g := start(t, store)
		backups, err := g.Backups("auto")
		is.NoErr(err)
		for _, ages := range [][2]time.Duration{{0, time.Hour}, {time.Hour, 20 * time.Hour}, {20 * time.Hour, 28 * time.Hour}, {2 * day, 12 * day}} {
			is.True(slices.ContainsFunc(backups, func(b profile.Backup) bool {
				level, _ := strconv.Atoi(b.Summary["level"])
				return level < stuck && ages[0] <= time.Since(b.Timestamp) && time.Since(b.Timestamp) < ages[1]
			}))
		}
	})
}

func TestAClockThatJumpsEmptiesNoHistory(t *testing.T) {
	is, store := setUp(t)
	var before []int
	synctest.Test(t, func(t *testing.T) { before = play(t, store, 1, 200, 2*time.Hour).BackedUp("auto") })
	play(t, store, 201, 210, 0) // Decades later.
	synctest.Test(t, func(t *testing.T) {
		after := play(t, store, 211, 300, time.Minute).BackedUp("auto")
		old := slices.DeleteFunc(slices.Clone(after), func(level int) bool { return level > 200 })
		is.True(len(old) >= 3 && slices.Contains(old, slices.Min(before)))
		is.True(slices.ContainsFunc(after, func(level int) bool { return 270 < level && level < 295 })) // and new copies age
	})
}

func TestCaseAnotherStateIsAutosavedOverTheRun(t *testing.T) {
	friends, err := start(t, storage.InMemory()).Saves("a", 5).Export("a")
	is.New(t).NoErr(err)
	for name, leave := range map[string]func(*testkit.Game) error{
		"an old save":     func(g *testkit.Game) error { return errOf(g.Read("manual")) },
		"a friend's save": func(g *testkit.Game) error { return errors.Join(g.Import("friend", friends), errOf(g.Read("friend"))) },
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			start(t, store).Saves("manual", 1)
			g := play(t, store, 2, 9, 0)
			is.NoErr(leave(g))
			is.Equal(kept(t, g.Saves("auto", 1, 2, 3, 4, 5), "auto"), []int{9})
		})
	}
}

func TestCaseATabContinuesFromAManualSaveOverAnothersRun(t *testing.T) {
	is, store := setUp(t)
	a, b := start(t, store), start(t, store)
	b.Saves("auto", 7, 8).Saves("manual", 1)
	is.NoErr(errOf(a.ReadLatest()))
	is.Equal(kept(t, a.Saves("auto", 2, 3, 4, 5), "auto"), []int{8})
}

func TestCaseFourSavesInAMinute(t *testing.T) {
	is, store := setUp(t)
	is.Equal(start(t, store).Saves("camp", 1, 2, 3, 4).BackedUp("camp"), []int{3, 2, 1})
}

func TestTwentyNewGamesDoNotCostTheLongRun(t *testing.T) {
	is, store := setUp(t)
	g := play(t, store, 1, 30, 0)
	start(t, store).Saves("auto", 500)
	guarded(t, g.Write("auto"), slot.Conflict)
	is.NoErr(g.At(31).Replace("auto")) // "Keep mine" goes on with the run.
	for game := 100; game < 120; game++ {
		is.NoErr(g.Replace("auto"))
		g.Saves("auto", game)
	}
	is.Equal(kept(t, g, "auto"), []int{118, 117, 116, 115, 114, 113, 112, 111, 110, 109, 31, 30})
}

func TestCaseAnotherWindowDeletesARun(t *testing.T) {
	for _, option := range []testkit.Option{noBackups, func(*config) {}} {
		is, store := setUp(t)
		first := start(t, store, option).Saves("auto", 1)
		second := start(t, store, option)
		second.Loads("auto", 1)
		is.NoErr(errOf(first.Delete("auto")))
		guarded(t, second.Write("auto"), slot.Conflict)
		fails(t, errOf(second.ReadLatest()), profile.ErrNotFound)

		second.Saves("auto", 2) // A new run is not the deleted one, even if it vanishes.
		is.NoErr(store.Remove(key("auto")))
		second.Saves("auto", 3)
	}
}

func TestADeletionTravels(t *testing.T) {
	is, here := setUp(t)
	there := storage.InMemory()
	play(t, here, 1, 5, 0)
	mirror(t, here, there)
	is.NoErr(errOf(start(t, there).Delete("auto")))
	mirror(t, there, here)

	g := start(t, here)
	fails(t, errOf(g.Read("auto")), profile.ErrNotFound)
	is.Equal(len(names(t, g))+len(g.BackedUp("auto")), 0)
	adopts(t, g, "auto", false)

	play(t, there, 1, 1, 0)
	mirror(t, there, here)
	is.Equal(g.Loads("auto", 1).Ahead, "")
	is.Equal(len(testkit.Copies(t, here)), 1)
	is.NoErr(here.Remove(key("auto")))
	is.True(g.Loads("auto", 1).Recovered)
}

func TestDeletionNotesAreBounded(t *testing.T) {
	is, store := is.New(t), storage.InMemory()
	g := start(t, store)
	for i := range 110 {
		is.NoErr(errOf(g.Saves(strconv.Itoa(i), 1).Delete(strconv.Itoa(i))))
	}
	notes := saveKeys(t, store)
	is.True(len(notes) == 100 && slices.Contains(notes, key("10.deleted")))
}

func TestCaseDeserializeDefersAWriteDuringReadLatest(t *testing.T) {
	is, store := setUp(t)
	var g *testkit.Game
	g = start(t, store, func(c *config) {
		c.Deserialize = func(state) error { return errors.Join(g.At(7).WriteDeferred("empty"), g.WriteDeferred("unseen")) }
	})
	start(t, store).Saves("unseen", 1).Saves("latest", 2)
	is.NoErr(errOf(g.ReadLatest()))
	guarded(t, g.Close(), slot.ReadFailed)
	fails(t, g.Reported()[0], slot.ErrGuarded, "unseen")
	start(t, store).Loads("empty", 7)
}

func TestCaseANewGameAfterAVersionWithNoMigration(t *testing.T) {
	for _, read := range []func(*testkit.Game) error{
		func(g *testkit.Game) error { return errOf(g.ReadLatest()) },
		func(g *testkit.Game) error { return errOf(g.Read("manual")) },
	} {
		is, store := setUp(t)
		start(t, store).Saves("auto", 1).Saves("manual", 2)
		g := start(t, store, version(2))
		fails(t, read(g), profile.ErrVersionUnsupported)
		guarded(t, g.Write("manual"), slot.Rejected)
		is.NoErr(g.Replace("auto"))
		is.Equal(kept(t, g.Saves("manual", 3), "manual"), []int{2})
	}
}

func TestCaseAnAutosaveToASlotThatReadLatestSkipped(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("auto", 1).Saves("manual", 2)
	put(t, store, "auto", "garbage")
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.Equal(loaded.Skipped, []string{"auto"})
	is.Equal(kept(t, g.Saves("auto", 3), "auto"), []int{1, -1})
}

func TestCaseABitFlipsInTheFormatNumber(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	put(t, store, "a", strings.Replace(get(t, store, "a"), "1", "3", 1))
	is.True(start(t, store).Loads("a", 1).Recovered)
}

func TestCaseAHugeSequenceNumber(t *testing.T) {
	for _, sequence := range []string{"9007199254740992", "9007199254740995", "9223372036854775807", "-5"} {
		is, store := setUp(t)
		put(t, store, "odd", `{"savekit":1,"sequence":`+sequence+`,"version":1,"timestamp":1,"data":{"level":9}}`)
		start(t, store).Saves("a", 1, 2, 3)
		g := start(t, store)
		is.NoErr(errOf(g.ReadLatest()))
		is.Equal(g.State.Level, 3)
		g.Loads("odd", 9)
	}
}

func TestCaseANumberIsEditedByHand(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	edited := strings.Replace(get(t, store, "a"), `"level":1`, `"level":99`, 1)
	put(t, store, "a", edited)
	g := start(t, store)
	is.True(g.Loads("a", 1).Recovered)
	fails(t, g.Reported()[0], profile.ErrCorrupt, "looks edited", `delete its "checksum"`)

	// The members in another order and layout, with no checksum.
	_, rest, _ := strings.Cut(edited, `,"game"`)
	typed := editors["indented with CRLF"](`{"game"` + strings.TrimSuffix(rest, "}") + `,"savekit":1}`)
	put(t, store, "a", typed)
	loaded := g.Loads("a", 99)
	is.True(!loaded.Recovered && loaded.Ahead == "" && loaded.Info.Summary["level"] == "1")
	is.Equal(kept(t, g.Saves("a", 100), "a"), []int{1, -1})

	put(t, store, "a", typed)
	fails(t, errOf(start(t, store, secret("s")).Read("a")), profile.ErrTampered)
}

func TestADeletedSaveThatIsPutBackIsProtectedAgain(t *testing.T) {
	for _, read := range []bool{true, false} {
		is, store := setUp(t)
		g := start(t, store).Saves("a", 1)
		file := get(t, store, "a")
		is.NoErr(errOf(g.Delete("a")))
		put(t, store, "a", file)
		if read {
			g.Loads("a", 1)
			put(t, store, "a", "")
			g.Loads("a", 1)
		}
		is.NoErr(g.At(2).Replace("a"))
		is.Equal(kept(t, g, "a")[0], 1)
	}
}
