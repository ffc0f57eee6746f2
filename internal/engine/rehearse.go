package engine

import (
	"io"
	"runtime"
	"sync/atomic"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/storage"
)

var rehearsed atomic.Bool

// rehearse makes one save in memory. A browser compiles each function when it is
// first called, and that is better done while the game loads than during play.
func rehearse() {
	if runtime.GOOS != "js" || rehearsed.Swap(true) {
		return
	}
	encode := func(w io.Writer) error {
		_, err := w.Write(make([]byte, 4<<10)) // Enough to be compressed.
		return err
	}
	e, _ := Open(Config{
		Key:     "rehearsal",
		Capture: func(bool) (Encoder, error) { return encode, nil },
		Storage: storage.On(host.Unlocked{Values: storage.InMemory().Backend()}),
		Log:     func(error) {},
	})
	_ = e.WriteDeferred("")
	_ = e.Close()
}
