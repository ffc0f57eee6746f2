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

func TestADeferredWriteIsStoredWithNoFurtherCall(t *testing.T) {
	is, store := setUp(t)
	stored := make(chan bool, 1)
	g := start(t, storagetest.Faulty(store, func(op storagetest.Op, _ string) error {
		if op == storagetest.Set {
			stored <- true
		}
		return nil
	}))
	is.NoErr(g.At(1).WriteDeferred("a"))
	g.At(2) // too late: the state was copied before the call returned
	<-stored
	is.NoErr(g.Close())
	start(t, store).Loads("a", 1)
}

func TestEveryOperationFirstStoresWhatIsPending(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	for level, operate := range []func() error{
		g.Flush,
		func() error { return g.Write("other") },
		func() error { return errOf(g.Read("other")) },
		func() error { return errOf(g.ReadLatest()) },
		func() error { return errOf(g.Peek("a")) },
		func() error { return errOf(g.List()) },
		func() error { return errOf(g.Export("a")) },
		func() error { return errOf(g.Delete("other")) },
		g.Close,
		func() error { return nil }, // Once closed, it stores at once.
	} {
		is.NoErr(errors.Join(g.At(-5).WriteDeferred("a"), g.At(level).WriteDeferred("a"), operate()))
		start(t, store).Loads("a", level)
	}
}

func TestDeferredWritesKeepTheirOrderAcrossSlots(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	for _, name := range strings.Fields("b a c a d") {
		is.NoErr(g.WriteDeferred(name))
	}
	is.NoErr(g.Close())
	is.Equal(names(t, g), strings.Fields("d a c b"))
}

func TestAFailedSnapshotStaysPendingUntilSomethingEndsIt(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*testkit.Game, *breaker) error
		want int
	}{
		"stored":     {func(*testkit.Game, *breaker) error { return nil }, 2},
		"superseded": {func(g *testkit.Game, _ *breaker) error { return g.At(3).WriteDeferred("a") }, 3},
		"read":       {func(g *testkit.Game, _ *breaker) error { return errOf(g.Read("a")) }, 1},
		"deleted": {func(g *testkit.Game, b *breaker) error {
			_, err := g.Delete("a")
			b.mend()
			return errors.Join(err, g.Flush(), g.Import("a", `{"version":1,"timestamp":1,"data":{"level":4}}`))
		}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			is, store := setUp(t)
			faulty, b := breakable(store)
			heard := make(chan error, 9)
			g := start(t, faulty, func(c *config) { c.OnError = func(_ string, err error) { heard <- err } }).Saves("a", 1)
			b.set(storagetest.Set, "", storage.ErrQuota)
			is.NoErr(g.At(2).WriteDeferred("a"))
			fails(t, <-heard, storage.ErrQuota, `"a"`)
			fails(t, g.Flush(), storage.ErrQuota)
			is.Equal(len(heard), 0) // once is enough

			is.NoErr(c.end(g, b))
			b.mend()
			is.NoErr(g.Close())
			start(t, store).Loads("a", c.want)
		})
	}
}

func TestADeferredWriteToAnInvalidSlotIsReported(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	for range 2 {
		fails(t, g.WriteDeferred("\xFF"), storage.ErrInvalidKey)
	}
	is.Equal(len(g.Reported()), 1)
}

func TestADeferredWriteRespectsTheGuard(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	start(t, store).Saves("a", 1)
	is.NoErr(g.At(2).WriteDeferred("a"))
	guarded(t, g.Flush(), slot.Conflict)
	guarded(t, g.WriteDeferred("a"), slot.Conflict)
	g.Loads("a", 1)
	is.NoErr(g.Close())
	start(t, store).Loads("a", 1)
}

func TestCaseADeferredWriteFailsOnceAndTheGameIdles(t *testing.T) {
	is, store := setUp(t)
	stored, failures := make(chan bool, 9), 1
	g := start(t, storagetest.Faulty(store, func(op storagetest.Op, k string) error {
		if op == storagetest.Set && k == key("a") {
			if failures--; failures == 0 {
				return errInjected
			}
			stored <- true
		}
		return nil
	}))
	is.NoErr(g.At(1).WriteDeferred("a"))
	<-stored
	is.NoErr(g.Close())
	start(t, store).Loads("a", 1)
}

func TestAGuardedDeferredWriteLeavesTheStoreAlone(t *testing.T) {
	is, store := setUp(t)
	put(t, store, "a", "")
	steps := 0
	g := start(t, storagetest.Faulty(store, func(storagetest.Op, string) error { steps++; return nil }))
	fails(t, errOf(g.Read("a")), profile.ErrParse)
	steps = 0
	guarded(t, g.WriteDeferred("a"), slot.Rejected)
	is.Equal(steps, 0)
}
