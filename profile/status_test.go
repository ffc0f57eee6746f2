package profile_test

import (
	"runtime"
	"testing"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

func TestStatusSaysHowLongSavesLast(t *testing.T) {
	is, store := setUp(t)
	want := profile.Lasting
	if runtime.GOOS == "js" {
		want = profile.Evictable
	}
	is.Equal(start(t, store).Status(), want)
	is.Equal(start(t, storage.New("no such/name")).Status(), profile.Blocked)

	g := start(t, storage.InMemory()).Saves("a", 1)
	is.Equal(g.Status(), profile.Temporary)
	is.Equal(len(g.Reported()), 0) // the game chose that store
}
