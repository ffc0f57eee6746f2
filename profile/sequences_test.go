package profile_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// Each of these takes several of the history's rules at once.

func TestAnAutosaveInsideDeserializeKeepsTheRunThatItEnds(t *testing.T) {
	is, store := setUp(t)
	var g *testkit.Game
	g = start(t, store, func(c *config) {
		c.Deserialize = func(s state) error { g.State = s; return g.Write("auto") }
	})
	g.Saves("old", 1).Saves("auto", 2, 3).Loads("old", 1)
	is.Equal(kept(t, g.Saves("auto", 4, 5, 6, 7), "auto"), []int{3})
}

// camp continues, and saves once to slot "camp".
func camp(t *testing.T, store *storage.Storage, level int) *testkit.Game {
	return play(t, store, level, level, time.Minute).Saves("camp", level)
}

func TestTodaysRestartsLeaveAManualSaveFromYesterday(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
		time.Sleep(12 * time.Hour)
		camp(t, store, 1)
		g := camp(t, store, 2)
		time.Sleep(day)
		for level := 3; level < 20; level++ {
			g = camp(t, store, level)
		}
		is.True(slices.Contains(g.BackedUp("camp"), 2))
	})
}

func TestARenameKeepsItsTargetAmongManyLongerLines(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("target", 99)
	for level := range 14 {
		g = start(t, store)
		_, _ = g.Read("auto")
		g.Saves("auto", level).Saves("camp", level)
	}
	is.NoErr(g.Rename("camp", "target"))
	is.Equal(kept(t, g, "target")[0], 99)
}

func TestARenameWaitsForADeferredWriteThatHasFailed(t *testing.T) {
	is, capacity := is.New(t), 2000
	g := start(t, testkit.Limited(storage.InMemory(), &capacity)).Saves("a", 1)
	is.NoErr(g.Close()) // So that nothing runs in the background.
	g.State.Note = strings.Repeat("x", 3000)
	fails(t, g.At(2).WriteDeferred("a"), storage.ErrQuota)
	fails(t, g.Rename("a", "b"), storage.ErrQuota)
	capacity = 1 << 20
	is.NoErr(g.Rename("a", "b"))
	g.Loads("b", 2)
}

func TestARollbackThatMakesAnotherSlotTheLatestIsTold(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("auto", 1)
	first := get(t, store, "auto")
	g.Saves("camp", 2).Saves("auto", 3)
	put(t, store, "auto", first)
	g = start(t, store)
	is.NoErr(errOf(g.ReadLatest()))
	is.Equal(len(g.Reported()), 1)
	fails(t, g.Reported()[0], profile.ErrRolledBack, `"auto"`, g.Loads("auto", 1).Ahead)
}

func TestKeepMineKeepsTheLinesLengthOnASecondTry(t *testing.T) {
	is, store := setUp(t)
	faulty, b := breakable(store)
	g := play(t, faulty, 1, 9, 0)
	start(t, store).Saves("auto", 500)
	guarded(t, g.Write("auto"), slot.Conflict)
	b.set("lock", "", errInjected)
	fails(t, g.Replace("auto"), errInjected)
	b.mend()
	is.NoErr(g.Replace("auto"))
	is.True(strings.Contains(get(t, store, "auto"), `"line":10`))
}

func TestADeviceThatOnlyReadsStaysWithinTheBounds(t *testing.T) {
	here, there := storage.InMemory(), storage.InMemory()
	for level := range 40 {
		start(t, there).Saves("a", level)
		mirror(t, there, here)
		start(t, here).Loads("a", level)
	}
	is.New(t).True(len(testkit.Copies(t, here)) <= 24)
}

func TestANearlyFullStoreLosesNoRunUntold(t *testing.T) {
	for spare := 0; spare < 400; spare += 40 {
		t.Run(strconv.Itoa(spare), func(t *testing.T) {
			is, capacity := is.New(t), 1<<20
			store := testkit.Limited(storage.InMemory(), &capacity)
			g := play(t, store, 1, 5, 0)
			fill(t, store, &capacity, spare)
			is.NoErr(g.At(0).Replace("auto"))
			later := play(t, store, 10, 30, 0)
			is.True(slices.Contains(later.BackedUp("auto"), 5) || errors.Join(append(g.Reported(), later.Reported()...)...) != nil)
		})
	}
}
