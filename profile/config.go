package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/storage"
)

// Config describes a game whose saved state is a T.
//
// The callbacks run under no lock and, OnError and OnChange aside, on the caller's
// goroutine. A panic in one becomes an error.
type Config[T any] struct {
	// Key names the game, by the rule of [storage.CheckKey]. No two keys
	// collide, even in one Storage.
	Key string
	// Version is the version of T's shape. Raise it when that changes.
	Version int
	// State points to the game's state. A write reads it, and a read that
	// succeeds replaces it. Set either State, or Serialize and Deserialize.
	State *T
	// Serialize returns the state to save. The game may change that again as
	// soon as the write returns, even a deferred one.
	Serialize func() (T, error)
	// Deserialize is given a fresh, fully decoded value. An error rejects the
	// save, and guards it.
	Deserialize func(T) error

	// The rest is optional.

	// Defaults returns a fresh state, for the fields that a save lacks, in T
	// and in the structs that it holds or points to. What was saved always
	// wins, whole: a zero stays zero, and a map gains no entries. So a field
	// tagged omitempty or omitzero takes no default: it is zero when missing.
	Defaults func() T
	// Migrate converts the data of an older version, and its result is loaded
	// as it is, without Defaults. It should change nothing else: Peek, Import,
	// Restore and ExportAll call it too.
	Migrate func(data json.RawMessage, from int) (T, error)
	// Summary returns what a load menu shows, in at most 2 KiB. One that is too
	// large or panics is left out of the save, and OnError hears once.
	Summary func() map[string]string
	// Thumbnail returns a picture for a load menu, such as a PNG, in at most
	// 64 KiB. Saves within three seconds share one, unless the game has loaded or
	// called Replace in between. It fails as Summary does.
	Thumbnail func() []byte
	// Storage defaults to storage.New(Key). Its size limit does not apply: a
	// state may be up to 64 MiB of JSON.
	Storage *storage.Storage
	// OnError hears of failures that a game would miss: a deferred write that
	// failed, a kept copy or backup that was lost, and the first write that a
	// guard refuses. It may be called on any goroutine. The default logs them.
	OnError func(slot string, err error)
	// OnChange hears that another tab has written or deleted a slot, or that a
	// save has arrived late from IndexedDB. It is called only in a browser, on a
	// goroutine of its own, until Close.
	OnChange func(slot string)
	// NoBackups turns off all copies and recovery, for games that forbid going
	// back.
	NoBackups bool
	// Secret signs saves. That deters casual cheating and is no security,
	// since the secret ships with the game.
	Secret string
	// SecretSince is the Version that added Secret to a released game. Saves of
	// earlier versions need no signature.
	SecretSince int
}

// New fails for a bad Config only, never for bad storage. It names every
// field of T that JSON would lose or could not read back.
//
// In a browser it waits for IndexedDB, as [storage.New] does.
func New[T any](c Config[T]) (*Profile[T], error) {
	if c.State != nil && c.Serialize == nil && c.Deserialize == nil {
		c.Serialize = func() (T, error) { return *c.State, nil }
		c.Deserialize = func(state T) error { *c.State = state; return nil }
	} else if c.State != nil || c.Serialize == nil || c.Deserialize == nil {
		return nil, errors.New("profile: Config needs either State, or Serialize and Deserialize")
	}
	codec, err := newCodec(c)
	if err != nil {
		return nil, fmt.Errorf("profile: %w", err)
	}
	config := engine.Config{
		Key: c.Key, Version: c.Version, Capture: codec.capture, CanMigrate: c.Migrate != nil,
		Storage: c.Storage, NoBackups: c.NoBackups, Secret: c.Secret, SecretSince: c.SecretSince,
		Log: func(err error) { log.Print("savekit: ", err) },
	}
	if c.OnError != nil {
		config.OnError = func(slot string, err error) error { c.OnError(slot, err); return nil }
	}
	if c.OnChange != nil {
		config.OnChange = func(slot string) error { c.OnChange(slot); return nil }
	}
	if c.Summary != nil {
		config.Summary = func() (map[string]string, error) { return maps.Clone(c.Summary()), nil }
	}
	if c.Thumbnail != nil {
		config.Thumbnail = func() ([]byte, error) { return c.Thumbnail(), nil }
	}
	e, err := engine.Open(config)
	if err != nil {
		return nil, fmt.Errorf("profile: %w", err)
	}
	return &Profile[T]{e, codec}, nil
}
