// Package engine runs a profile, on states that are already JSON. Package
// profile adds Go's types to it, and savekit.wasm adds JavaScript's; the second
// thus ships no Go JSON codec.
//
// It holds the order of each operation's steps. The rules, and the state that
// they need, belong to its parts. Package profile documents what the methods
// promise.
package engine

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/queue"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/storage"
)

// Package profile documents these.
var (
	ErrTemporary  = errors.New("the browser will forget this frame's saves when it closes; open the game in a tab of its own, or export")
	ErrNotFound   = errors.New("nothing is saved there")
	ErrSerialize  = errors.New("cannot serialize the state")
	ErrRolledBack = errors.New("something outside the game has put an older save there")
	ErrDropped    = errors.New("the game has no place for part of the save")
)

// Config describes a game.
type Config struct {
	Key     string
	Version int
	// Capture takes the game's state. With later set, the game may change the
	// state before the Encoder is called.
	Capture     func(later bool) (Encoder, error)
	Summary     func() (map[string]string, error)
	CanMigrate  bool
	Storage     *storage.Storage
	OnError     func(slot string, err error) error
	OnChange    func(slot string) error
	Log         func(error) // Hears what OnError did not.
	NoBackups   bool
	Secret      string
	SecretSince int
	Thumbnail   func() ([]byte, error)
}

// An Encoder writes a captured state as compact JSON, nested within
// format.MaxDepth. It is called once: at once, or if the state was captured for
// later, at any time and on any goroutine.
type Encoder = func(io.Writer) error

// A Decoder is given a save's data, and the version that wrote it. It returns
// the paths of the members that the game has no place for.
type Decoder func(data []byte, version int) (dropped []string, err error)

// An Engine is one game's saves. It is safe for concurrent use.
type Engine struct {
	Config
	host    host.Features
	watch   host.Watch
	scanned atomic.Bool // The store has been listed once.

	// These are used only inside queue.Do, except as their methods say.
	store   *storage.Storage // Takes no lock: change it only inside underLock.
	shelf   *shelf.Shelf
	history *history.History
	late    late

	// These are safe anywhere, and never wait for a disk.
	guards   guards
	lines    history.Lines
	throttle queue.Throttle
	queue    *queue.Queue
	reporter *report.Reporter
	camera   camera
}

// Open fails for a bad Config only.
func Open(c Config) (*Engine, error) {
	if err := storage.CheckKey(c.Key); err != nil {
		return nil, fmt.Errorf("the game's key %.140q: %w", c.Key, err)
	}
	if c.Version < 0 {
		return nil, fmt.Errorf("the game's version is %d: it must not be negative", c.Version)
	}
	if c.SecretSince < 0 || c.SecretSince > c.Version {
		return nil, fmt.Errorf("the secret dates from version %d: that must be from 0 to the game's version, %d", c.SecretSince, c.Version)
	}
	rehearse()
	if c.Storage == nil {
		c.Storage = storage.New(c.Key)
	}
	e := &Engine{Config: c, host: host.FeaturesOf(c.Storage.Backend()), reporter: report.New(c.OnError, c.Log)}
	e.store = storage.On(host.Unlocked{Values: c.Storage.Backend()}).WithMaxBytes(format.MaxStored)
	e.late.renames = map[string]contents{}
	e.shelf = shelf.New(e.store, c.Key)
	e.queue = queue.New(e.reporter.Deliver)
	e.history = history.New(history.Config{
		Store: e.store, Host: e.host, Shelf: e.shelf, Reporter: e.reporter, Off: c.NoBackups,
		Usable: func(save *format.Save) bool { _, err := e.dataOf(save); return err == nil },
	})
	e.watch = e.host.StartWatch(e.ownsKey, e.onStoreEvent)
	_ = e.queue.Hold(func() error { return e.scanOnce(true) }) // Each operation tries again, and returns the error.
	return e, nil
}

// Status says how long the store keeps its saves.
func (e *Engine) Status() host.Status {
	if _, _, err := e.store.LoadBytes(e.Key); errors.Is(err, storage.ErrUnavailable) {
		return host.Blocked
	}
	return e.watch.Status()
}
