//go:build !js

package profile_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/savekit/savekit/storage/storagetest"
)

func TestCaseDeferredSavesOnEveryFrame(t *testing.T) {
	is, store := setUp(t)
	synctest.Test(t, func(t *testing.T) {
		const frames, perSecond = 300, 60
		stores := 0
		g := start(t, storagetest.Faulty(store, func(op storagetest.Op, k string) error {
			if op == storagetest.Set && k == key("a") {
				stores++
			}
			return nil
		}))
		for frame := 1; frame <= frames; frame++ {
			is.NoErr(g.At(frame).WriteDeferred("a"))
			time.Sleep(time.Second / perSecond)
			synctest.Wait()
			stored, err := start(t, store).Peek("a")
			is.NoErr(err)
			is.True(frame-stored.Level < perSecond) // never a second behind
		}
		is.NoErr(g.Close())
		is.True(stores < frames/10)
		start(t, store).Loads("a", frames)
	})
}

func TestADeferredWriteDoesNotWaitForTheDisk(t *testing.T) {
	is, store := setUp(t)
	busy, done := make(chan bool, 9), make(chan bool)
	g := start(t, storagetest.Faulty(store, func(op storagetest.Op, _ string) error {
		if op == storagetest.Set {
			busy <- true
			<-done
		}
		return nil
	}))
	is.NoErr(g.At(1).WriteDeferred("a"))
	<-busy
	is.NoErr(g.At(2).WriteDeferred("a"))
	close(done)
	is.NoErr(g.Close())
	g.Loads("a", 2)
}

func TestTheBackgroundStoreStopsAtClose(t *testing.T) {
	is, store := setUp(t)
	synctest.Test(t, func(t *testing.T) {
		faulty, b := breakable(store)
		g := start(t, faulty)
		is.NoErr(g.At(1).WriteDeferred("a"))
		synctest.Wait()
		b.set(storagetest.Set, "", errInjected)
		is.NoErr(g.At(2).WriteDeferred("a"))
		fails(t, g.Close(), errInjected)
		b.mend()
		time.Sleep(time.Hour)
		start(t, store).Loads("a", 1)
	})
}

func TestRetriesSlowDown(t *testing.T) {
	is, store := setUp(t)
	synctest.Test(t, func(t *testing.T) {
		var attempts atomic.Int32
		g := start(t, storagetest.Faulty(store, func(op storagetest.Op, _ string) error {
			if op == storagetest.Lock && attempts.Add(1) < 10 {
				return errInjected
			}
			return nil
		}))
		is.NoErr(g.At(1).WriteDeferred("a"))
		time.Sleep(time.Minute)
		is.Equal(attempts.Load(), int32(6)) // after 0, 1, 3, 7, 15 and 31 seconds
		time.Sleep(4 * time.Minute)
		start(t, store).Loads("a", 1)
		is.Equal(len(g.Reported()), 1)
	})
}
