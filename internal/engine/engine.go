// Package engine holds every rule of a profile, on states that are already
// JSON. Package profile adds Go's types to it, and savekit.wasm adds
// JavaScript's; the second thus ships no Go JSON codec.
//
// Package profile documents what the methods promise.
package engine

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// Package profile documents these.
var (
	ErrNotFound  = errors.New("nothing is saved there")
	ErrSerialize = errors.New("cannot serialize the state")
)

// Config describes a game.
type Config struct {
	Key        string
	Version    int
	Capture    func(later bool) (Encoder, error)
	Summary    func() (map[string]string, error)
	CanMigrate bool
	Storage    *storage.Storage
	OnError    func(slot string, err error) error
	Log        func(error) // Hears what OnError did not.
	NoBackups  bool
	Secret     string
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
	prefix   string // Of every key.
	host     host.Features
	clock    atomic.Uint64 // Orders snapshots and loads.
	doubt    atomic.Uint64 // The clock when ReadLatest began, until a read succeeds. It guards every older save.
	surveyed atomic.Bool   // The store has been reached.

	// io is held while an operation uses the store. mu is only ever held for
	// an instant, so that a deferred or throttled call never waits for a disk.
	// io comes first. Neither is held during a callback.
	io       sync.Mutex
	hasRead  bool // A read has succeeded.
	overfull bool // The store would not take back a copy, and has accepted no save since.

	mu       sync.Mutex
	slots    map[string]*state
	sequence int64 // The highest seen.
	reports  []report
	queue
}

// state is what the engine remembers of one slot.
type state struct {
	name, stem string
	replacing  atomic.Int32 // Calls of Replace in progress.

	// Guarded by Engine.io.
	verified  slot.Mark // A value known to be sound, signed and current.
	recovered slot.Mark // Damaged bytes that a read has loaded a backup in place of.
	legacy    []byte    // An old save that stands in while the slot is empty: see adopt.go.
	landed    uint64    // The clock of the newest snapshot stored.
	loaded    uint64    // The clock when the slot was last read, imported or deleted.
	started   bool      // This run has written the slot.
	renewed   time.Time // When the recent backup was last made.

	// Guarded by Engine.mu.
	tracker   slot.Tracker
	reading   int    // Reads in progress.
	warned    string // The failure that OnError last heard of, until a write or read succeeds.
	lastWrite time.Time
}

// Open fails for a bad Config only.
func Open(c Config) (*Engine, error) {
	if err := storage.CheckKey(c.Key); err != nil {
		return nil, fmt.Errorf("the game's key %.140q: %w", c.Key, err)
	}
	if c.Version < 0 {
		return nil, fmt.Errorf("the game's version is %d: it must not be negative", c.Version)
	}
	if c.Storage == nil {
		c.Storage = storage.New(c.Key)
	}
	c.Storage = c.Storage.WithMaxBytes(format.MaxStored)
	e := &Engine{Config: c, prefix: keyPart(c.Key, maxGamePart) + ".", slots: map[string]*state{}}
	e.pending = map[*state]*snapshot{}
	e.host = host.FeaturesOf(c.Storage.Backend())
	_ = e.survey(true) // Each operation tries again, and returns the error.
	e.deliver()
	return e, nil
}

// survey adopts zx-kit's saves and finds the highest sequence number. At the
// start it also notes what each slot holds, which tells later whether someone
// else has written it since.
func (e *Engine) survey(atStart bool) error {
	if !e.surveyed.Load() {
		if err := e.adoptZxKit(); err != nil {
			return err
		}
	}
	slots, err := e.occupied()
	if err != nil {
		return err
	}
	for _, s := range slots {
		// A slot that cannot be read stays unseen, and so cannot be overwritten.
		if stored, found, err := e.load(s); err == nil && found {
			if _, err := e.parse(stored); err != nil {
				_, _ = e.backups(s) // For their sequence numbers.
			}
			if atStart {
				e.locked(func() { s.tracker.Saw(slot.MarkOf(stored, true)) })
			}
		}
	}
	e.surveyed.Store(true)
	return nil
}

// do runs an operation on the store, after whatever is pending.
func (e *Engine) do(operation func() error) error {
	defer e.deliver()
	e.io.Lock()
	defer e.io.Unlock()
	_ = e.storePending() // Its failures go to OnError and to Flush.
	if err := e.ready(); err != nil {
		return err
	}
	return operation()
}

// on is do for an operation on one slot. It names both in the error.
func (e *Engine) on(verb, name string, operation func(*state) error) error {
	s, err := e.slot(name)
	if err != nil {
		return err
	}
	return s.failed(verb, e.do(func() error { return operation(s) }))
}

func (e *Engine) ready() error {
	if e.surveyed.Load() {
		return nil
	}
	return e.survey(false)
}

func (e *Engine) locked(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *Engine) tick() uint64 { return e.clock.Add(1) }
