package testkit

import (
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// State is what a [Game] saves.
type State struct {
	Level int    `json:"level"`
	Note  string `json:"note,omitempty"`
}

// An Option changes a game's Config.
type Option = func(*profile.Config[State])

// A Game is one run of the game "cave", at version 1.
type Game struct {
	*profile.Profile[State]
	State State

	t        *testing.T
	mu       sync.Mutex
	reported []error
}

// Start starts a game on a store.
func Start(t *testing.T, store *storage.Storage, options ...Option) *Game {
	t.Helper()
	g := &Game{t: t}
	config := profile.Config[State]{
		Key: "cave", Version: 1, Storage: store,
		Serialize:   func() (State, error) { return g.State, nil },
		Deserialize: func(s State) error { g.State = s; return nil },
		Summary:     func() map[string]string { return map[string]string{"level": strconv.Itoa(g.State.Level)} },
		OnError: func(_ string, err error) {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.reported = append(g.reported, err)
		},
	}
	for _, set := range options {
		set(&config)
	}
	var err error
	g.Profile, err = profile.New(config)
	g.must(err)
	return g
}

// At sets the level.
func (g *Game) At(level int) *Game {
	g.State.Level = level
	return g
}

// Saves writes each level in turn.
func (g *Game) Saves(slot string, levels ...int) *Game {
	g.t.Helper()
	for _, level := range levels {
		g.must(g.At(level).Write(slot))
	}
	return g
}

// Loads reads a slot, which must hold level.
func (g *Game) Loads(slot string, level int) profile.Loaded {
	g.t.Helper()
	loaded, err := g.At(-1).Read(slot)
	g.must(err)
	if g.State.Level != level {
		g.t.Fatalf("slot %q holds level %d, want %d", slot, g.State.Level, level)
	}
	return loaded
}

// BackedUp returns the level in each of a slot's backups; -1 if it is damaged.
func (g *Game) BackedUp(slot string) []int {
	g.t.Helper()
	backups, err := g.Backups(slot)
	g.must(err)
	var levels []int
	for _, backup := range backups {
		level, err := strconv.Atoi(backup.Summary["level"])
		if err != nil {
			level = -1
		}
		levels = append(levels, level)
	}
	return levels
}

// Reported returns what OnError has heard.
func (g *Game) Reported() []error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.reported)
}

func (g *Game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}
