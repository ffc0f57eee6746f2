package profile_test

import (
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// Each TestCase, here and in other packages, is a way in which real games have
// lost saves.

func TestCaseTheSaveIsNULsOrEmpty(t *testing.T) {
	for _, damage := range []string{"", strings.Repeat("\x00", 300)} {
		is, store := setUp(t)
		start(t, store).Saves("backed", 1, 2)
		put(t, store, "backed", damage)
		put(t, store, "lone", damage)

		g := start(t, store)
		is.True(g.Loads("backed", 2).Recovered)
		fails(t, errOf(g.Read("lone")), profile.ErrParse)
		guarded(t, g.Write("lone"), slot.Rejected)
	}
}

func TestCaseRecoverThenSaveAgain(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1, 2)
	put(t, store, "a", "garbage")
	g := start(t, store)
	is.True(g.Loads("a", 2).Recovered)
	g.Saves("a", 3)
	is.Equal(g.BackedUp("a"), []int{2, 1, -1})
	copyOf(t, store, "garbage")
	is.True(!start(t, store).Loads("a", 3).Recovered)
}

func TestCaseOneOfThreeSlotsIsGarbage(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1).Saves("b", 2).Saves("c", 3)
	put(t, store, "b", "garbage")
	for _, stray := range []string{"steam_autocloud.vdf", "cave.notes.txt", "cave.save", "cave..save", "cave.a.old.save", "cave._.save"} {
		is.NoErr(store.Save(stray, "stray"))
	}
	g := start(t, store)
	list, err := g.List()
	is.NoErr(err)
	is.Equal(names(t, g), []string{"c", "a", "b"})
	is.True(!list[0].Damaged && !list[1].Damaged && list[2].Damaged)
	g.Loads("a", 1)
	g.Loads("c", 3)
}

func TestCaseDeserializeFailsThenAnAutosaveFires(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1, 2)
	before := testkit.Contents(t, store)
	g := start(t, store, func(c *config) { c.Deserialize = func(state) error { return errInjected } })
	_, err := g.Read("a")
	fails(t, err, profile.ErrCorrupt)
	fails(t, err, errInjected)
	guarded(t, g.Write("a"), slot.Rejected)
	is.Equal(testkit.Contents(t, store), before)

	code, err := g.Export("a")
	is.NoErr(err)
	elsewhere := start(t, storage.InMemory())
	is.NoErr(elsewhere.Import("a", code))
	elsewhere.Loads("a", 2)
}

func TestCaseAnOlderBuildMeetsANewerSave(t *testing.T) {
	is, store := setUp(t)
	start(t, store, version(2)).Saves("a", 1, 2)
	newer := start(t, store, version(3), migrating)
	newer.Loads("a", 102)
	newer.Saves("a", 3)
	before := testkit.Contents(t, store)

	guarded(t, start(t, store, version(2)).Write("a"), slot.Rejected)
	older := start(t, store, version(2), migrating)
	fails(t, errOf(older.Read("a")), profile.ErrVersionUnsupported, "version 3")
	fails(t, errOf(older.ReadLatest()), profile.ErrVersionUnsupported)
	guarded(t, older.Write("a"), slot.Rejected)
	is.Equal(testkit.Contents(t, store), before)
	start(t, store, version(3)).Loads("a", 3)
}

func TestCaseMigratePanics(t *testing.T) {
	_, store := setUp(t)
	start(t, store).Saves("a", 1)
	g := start(t, store, version(2), func(c *config) {
		c.Migrate = func(json.RawMessage, int) (state, error) { panic("no such field") }
	})
	fails(t, errOf(g.Read("a")), profile.ErrCorrupt, "no such field")
	guarded(t, g.Write("a"), slot.Rejected)
	start(t, store).Loads("a", 1)
}

func TestCaseAFirstRunNeverMigrates(t *testing.T) {
	_, store := setUp(t)
	g := start(t, store, version(5), func(c *config) {
		c.Migrate = func(json.RawMessage, int) (state, error) { t.Error("Migrate was called"); return state{}, nil }
	})
	fails(t, errOf(g.Read("a")), profile.ErrNotFound)
	g.Saves("a", 1).Loads("a", 1)
}

func TestCaseGamesWithSimilarNamesDoNotCross(t *testing.T) {
	is, store := setUp(t)
	pairs := [][2]string{{"cave", "c"}, {"cave2", "c"}, {"Cave", "c"}, {"a.b", "c"}, {"a", "b.c"}, {"a_b", "c"}}
	open := func(i int) *testkit.Game { return start(t, store, func(c *config) { c.Key = pairs[i][0] }) }
	for i, pair := range pairs {
		open(i).Saves(pair[1], i)
	}
	for i, pair := range pairs {
		is.Equal(names(t, open(i)), pair[1:])
		open(i).Loads(pair[1], i)
		is.NoErr(errOf(open(i).Delete(pair[1])))
	}
}

func TestCaseTwoGamesShareASlot(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("a", 1)
	first, second := start(t, store), start(t, store)
	first.Loads("a", 1)
	second.Loads("a", 1)

	first.Saves("a", 2)
	guarded(t, second.Write("a"), slot.Conflict)
	second.Loads("a", 2)
	second.Saves("a", 3)

	guarded(t, first.Write("a"), slot.Conflict)
	is.NoErr(first.At(4).Replace("a"))
	is.True(slices.Contains(first.BackedUp("a"), 3))
	first.Saves("a", 5)
}

func TestCaseTheClockGoesBack(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("before", 1)
	synctest.Test(t, func(t *testing.T) { // Its clock starts in the year 2000.
		g := start(t, store)
		for level := 2; level <= 3; level++ {
			written, err := g.At(level).WriteThrottled("after", time.Minute)
			is.True(written && err == nil)
			time.Sleep(time.Minute)
		}
	})
	g := start(t, store)
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Slot == "after" && g.State.Level == 3)
}

func TestCaseAwkwardSlotNames(t *testing.T) {
	is, store := setUp(t)
	slots := []string{"Hero", "hero", "con", "a:b", "x.", "../x", "勇者"}
	g := start(t, store)
	for i, name := range slots {
		g.Saves(name, i)
	}
	is.Equal(len(saveKeys(t, store)), 7) // all inside the store
	g = start(t, store)
	for i, name := range slots {
		g.Loads(name, i)
	}
	slices.Reverse(slots)
	is.Equal(names(t, g), slots)
}

func TestCaseNaNDeepInTheState(t *testing.T) {
	type world struct{ Rooms []map[string]float32 }
	is, store := setUp(t)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		p, _ := holding(t, store, world{Rooms: []map[string]float32{nil, {"heat": float32(bad)}}})
		fails(t, p.Write("a"), profile.ErrSerialize, `state.Rooms[1]["heat"]`)
	}
	is.Equal(len(testkit.Contents(t, store)), 0)
}

func TestCaseALargeSeedSurvives(t *testing.T) {
	type seeds struct {
		Seed int64
		Max  uint64
	}
	is, store := setUp(t)
	want := seeds{9007199254740993, math.MaxUint64}
	old, _ := holding(t, store, want)
	is.NoErr(old.Write("a"))

	p, loaded := holding(t, store, seeds{}, func(c *profile.Config[seeds]) {
		c.Version = 2
		c.Migrate = func(data json.RawMessage, _ int) (s seeds, err error) { return s, json.Unmarshal(data, &s) }
	})
	is.NoErr(errors.Join(errOf(p.Read("a")), p.Write("a")))
	code, err := p.Export("a")
	*loaded = seeds{}
	is.NoErr(errors.Join(err, p.Import("b", code), errOf(p.Read("b"))))
	is.Equal(*loaded, want)
}

func TestCaseAnEditorSavedTheFile(t *testing.T) {
	for _, note := range []string{"勇者 🐉 <a> \\ \" b", strings.Repeat("compressed in a browser ", 200)} {
		for name, edit := range editors {
			is, store := setUp(t)
			g := start(t, store, secret("s"))
			g.State.Note = note
			g.Saves("a", 1, 2)
			edited := edit(get(t, store, "a"))
			is.NoErr(g.Import("b", edited))
			if runtime.GOOS != "js" || name != "UTF-16" {
				put(t, store, "a", edited)
			}
			for _, slot := range []string{"a", "b"} {
				g = start(t, store, secret("s"))
				is.True(!g.Loads(slot, 2).Recovered)
				is.Equal(g.State.Note, note)
			}
		}
	}
}

func TestCaseEmojiAndCJKInACode(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	const note = "🐉👩‍👩‍👧 勇者 \u2028"
	g.State.Note = note
	code, err := g.Saves("a", 1).Export("a")
	is.NoErr(err)
	is.True(!strings.ContainsFunc(code, func(r rune) bool { return r <= ' ' || r > '~' }))

	elsewhere := start(t, storage.InMemory())
	is.NoErr(elsewhere.Import("b", code))
	elsewhere.Loads("b", 1)
	is.Equal(elsewhere.State.Note, note)
}
