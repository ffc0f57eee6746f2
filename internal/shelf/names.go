package shelf

import (
	"encoding/base32"
	"fmt"
	"hash/fnv"
	"strings"
	"unicode/utf8"

	"github.com/savekit/savekit/storage"
)

// Every key starts with <game>.<slot>, which is its stem. No part holds a
// period, so no two names can share a key.
const (
	saveEnding   = ".save"
	noteEnding   = ".deleted.save"
	markerEnding = ".adopted"

	maxGamePart = 40
	maxSlotPart = 64
	hashLength  = 34
	maxSlotName = 200
)

// A Slot is a valid name, and the keys that go with it.
type Slot struct {
	Name string
	// ShortStem starts the keys of the slot's copies, which need room for more.
	ShortStem string
	stem      string
}

// Key is where the slot's save is.
func (s Slot) Key() string { return s.stem + saveEnding }

// Name returns the name that a game means: "" stands for "default".
func Name(name string) string {
	if name == "" {
		return "default"
	}
	return name
}

// Slot fails for an invalid name. Like Split, it is safe for concurrent use.
func (s *Shelf) Slot(name string) (Slot, error) {
	name = Name(name)
	if utf8.RuneCountInString(name) > maxSlotName || !utf8.ValidString(name) {
		return Slot{}, fmt.Errorf("slot %.40q: %w: use text of at most %d characters", name, storage.ErrInvalidKey, maxSlotName)
	}
	return Slot{name, s.prefix + slotPart(name, hashLength), s.prefix + slotPart(name, maxSlotPart)}, nil
}

// Split returns the short stem of one of this game's keys, and the rest of the
// key from its period on.
func (s *Shelf) Split(key string) (shortStem, ending string, ok bool) {
	rest, isOurs := strings.CutPrefix(key, s.prefix)
	part, _, hasEnding := strings.Cut(rest, ".")
	if !isOurs || !hasEnding || part == "" {
		return "", "", false
	}
	shortStem, ending = key[:len(s.prefix)+len(part)], rest[len(part):]
	if len(part) > hashLength {
		shortStem = s.prefix + slotPart(nameOfPart(part), hashLength)
	}
	return shortStem, ending, true
}

var spelling = base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)

// keyPart spells any text in at most limit characters that a key may hold: as
// itself, else as "_" and base 32, else as "__" and a hash.
func keyPart(text string, limit int) string {
	if len(text) <= limit && storage.CheckKey(text) == nil && text[0] != '_' && !strings.Contains(text, ".") {
		return text
	}
	if part := "_" + spelling.EncodeToString([]byte(text)); len(part) <= limit {
		return part
	}
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(text))
	return fmt.Sprintf("__%x", hash.Sum(nil))
}

// slotPart lets a hash stand for its own slot, whose name damage may have
// taken. Such a slot can thus still be exported, replaced or deleted.
func slotPart(name string, limit int) string {
	if isHash(name) {
		return name
	}
	return keyPart(name, limit)
}

func isHash(part string) bool {
	return len(part) == hashLength && strings.HasPrefix(part, "__") && strings.Trim(part[2:], "0123456789abcdef") == ""
}

// nameOfPart undoes slotPart, except for a hash.
func nameOfPart(part string) string {
	if spelled, ok := strings.CutPrefix(part, "_"); ok {
		if name, err := spelling.DecodeString(spelled); err == nil {
			return string(name)
		}
	}
	return part
}
