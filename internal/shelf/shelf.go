// Package shelf knows where a game's saves are: how their keys are spelled,
// which slots exist and in what order they were saved, which were deleted, and
// which still wait for a save from before savekit.
package shelf

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// A Shelf is for one user at a time, except where a method says otherwise. The
// caller holds the store's lock for the methods that change it.
type Shelf struct {
	store    *storage.Storage
	prefix   string           // Of every key.
	oldSaves map[Slot][]byte  // See adoption.go.
	lastSeen map[string]int64 // By stem, the order of the save that was last there.

	mu      sync.Mutex
	highest int64 // Of all the orders seen.
}

// New returns the shelf of a game.
func New(store *storage.Storage, game string) *Shelf {
	return &Shelf{store: store, prefix: keyPart(game, maxGamePart) + ".", oldSaves: map[Slot][]byte{}, lastSeen: map[string]int64{}}
}

// Load returns what is under a slot's key.
func (s *Shelf) Load(slot Slot) (value []byte, found bool, err error) {
	return s.store.LoadBytes(slot.Key())
}

// Saw notes a save that a slot holds, so that later ones come after it.
func (s *Shelf) Saw(slot Slot, save format.Header) {
	s.lastSeen[slot.stem] = save.Order()
	s.follow(save.Order())
}

func (s *Shelf) follow(order int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.highest = max(s.highest, order)
}

// NextSequence follows the wall clock, but never backwards. It leaves the number
// before it free, for a copy of that save in another slot. It is safe for
// concurrent use.
func (s *Shelf) NextSequence() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.highest = max(s.highest+2, time.Now().UnixMilli())
	return s.highest
}

// Slots returns the slots that have one of keys, a copy or an old
// save. copied gives the short stems that have copies, and nameIn looks for a
// slot's name in them.
func (s *Shelf) Slots(keys, copied []string, nameIn func(shortStem string, fits func(name string) bool)) []Slot {
	slots := map[string]Slot{} // By short stem.
	for slot := range s.oldSaves {
		slots[slot.ShortStem] = slot
	}
	add := func(stem, shortStem string) {
		fits := func(name string) bool {
			slot, err := s.Slot(name)
			if err == nil && (slot.stem == stem || slot.ShortStem == stem && stem == shortStem && isHash(stem[len(s.prefix):])) {
				slots[shortStem] = slot
				return true
			}
			return false
		}
		// A hash stands in until the save or a copy gives the name.
		if part := stem[len(s.prefix):]; fits(nameOfPart(part)) && isHash(part) && !fits(s.nameUnder(stem+saveEnding)) {
			nameIn(shortStem, fits)
		}
	}
	for _, key := range keys {
		if shortStem, ending, ok := s.Split(key); ok && ending == saveEnding {
			add(strings.TrimSuffix(key, ending), shortStem)
		}
	}
	// A note's key may spell out a name that the keys of copies have only as a hash.
	for _, key := range s.notesAmong(keys) {
		shortStem, _, _ := s.Split(key)
		if _, listed := slots[shortStem]; !listed && slices.Contains(copied, shortStem) {
			add(strings.TrimSuffix(key, noteEnding), shortStem)
		}
	}
	for _, shortStem := range copied {
		if _, listed := slots[shortStem]; !listed {
			add(shortStem, shortStem)
		}
	}
	var list []Slot
	for _, shortStem := range slices.Sorted(maps.Keys(slots)) {
		list = append(list, slots[shortStem])
	}
	return list
}

func (s *Shelf) nameUnder(key string) string {
	value, _, _ := s.store.LoadBytes(key)
	if save, err := format.Parse(value); err == nil {
		return save.Slot
	}
	return ""
}
