package shelf

import (
	"sort"
	"time"

	"github.com/savekit/savekit/internal/format"
)

// A deletion leaves a note, which a sync tool carries like a save. It tells a
// deleted slot from one that has vanished. The note is a save with no data, and
// all that was saved in the slot before its sequence number has been deleted.

const maxNotes = 100

// DeletedAt returns the sequence number of a slot's deletion, or 0.
func (s *Shelf) DeletedAt(slot Slot) (int64, error) { return s.readNote(slot.stem + noteEnding) }

func (s *Shelf) readNote(key string) (int64, error) {
	value, found, err := s.store.LoadBytes(key)
	if !found {
		return 0, err
	}
	note, err := format.Parse(value)
	if err != nil {
		return 0, nil // A damaged note must not hide a save.
	}
	s.follow(note.Order())
	return note.Order(), nil
}

// Deleted reports whether a slot was deleted since a save was last seen there.
func (s *Shelf) Deleted(slot Slot) (bool, error) {
	at, err := s.DeletedAt(slot)
	return at > s.lastSeen[slot.stem], err
}

// Contradicts reports whether a slot's note says that a save which is there has
// been deleted. Someone has put it back, or saved it by a clock that is behind.
func (s *Shelf) Contradicts(slot Slot, save format.Header) bool {
	at, _ := s.DeletedAt(slot)
	return at > 0 && save.Order() <= at
}

// Revive removes such a note, which would hide the save's copies.
func (s *Shelf) Revive(slot Slot, save format.Header) {
	if s.Contradicts(slot, save) {
		_ = s.store.Remove(slot.stem + noteEnding) // If this fails, the next read does it.
	}
}

// RenamedTo returns the slot that a deleted one became, if it was renamed.
func (s *Shelf) RenamedTo(slot Slot) (to Slot, ok bool) {
	name := s.nameUnder(slot.stem + noteEnding)
	to, err := s.Slot(name)
	return to, err == nil && name != "" && to.ShortStem != slot.ShortStem
}

// WriteNote records that a slot is deleted now, and drops the oldest notes.
func (s *Shelf) WriteNote(slot Slot, renamedTo string) error {
	key := slot.stem + noteEnding
	header := format.Header{Slot: renamedTo, Sequence: s.NextSequence(), Timestamp: time.Now().UnixMilli()}
	if err := s.store.SaveBytes(key, format.Encode(header, []byte("null"), "", false)); err != nil {
		return err
	}
	// If any of this fails, the next deletion does it.
	keys, _ := s.store.Keys()
	if notes := s.notesAmong(keys); len(notes) > maxNotes {
		order := s.readNotes(notes)
		sort.SliceStable(notes, func(i, j int) bool { return order[notes[i]] > order[notes[j]] })
		for _, old := range notes[maxNotes:] {
			_ = s.store.Remove(old)
		}
	}
	return nil
}

// FollowNotes makes later saves come after every deletion among keys.
func (s *Shelf) FollowNotes(keys []string) { s.readNotes(s.notesAmong(keys)) }

func (s *Shelf) notesAmong(keys []string) (notes []string) {
	for _, key := range keys {
		if _, ending, _ := s.Split(key); ending == noteEnding {
			notes = append(notes, key)
		}
	}
	return notes
}

func (s *Shelf) readNotes(notes []string) map[string]int64 {
	order := map[string]int64{}
	for _, key := range notes {
		order[key], _ = s.readNote(key)
	}
	return order
}
