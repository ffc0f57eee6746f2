package engine

import (
	"encoding/base32"
	"fmt"
	"hash/fnv"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// A slot's key is <game>.<slot>.save, and a copy's is <game>.<slot>.<kind>.save.
// No part holds a period, so no two names can share a key.
const (
	extension   = ".save"
	maxGamePart = 40
	maxSlotPart = 64
	maxSlotName = 200
)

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
func slotPart(name string) string {
	if digits, ok := strings.CutPrefix(name, "__"); ok && len(digits) == 32 && strings.Trim(digits, "0123456789abcdef") == "" {
		return name
	}
	return keyPart(name, maxSlotPart)
}

func (s *state) key() string                { return s.stem + extension }
func (s *state) copyKey(kind string) string { return s.stem + "." + kind + extension }

// slot returns the state of a named slot.
func (e *Engine) slot(name string) (*state, error) {
	if name == "" {
		name = "default"
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if s := e.slots[name]; s != nil {
		return s, nil
	}
	if utf8.RuneCountInString(name) > maxSlotName || !utf8.ValidString(name) {
		return nil, fmt.Errorf("slot %.40q: %w: use text of at most %d characters", name, storage.ErrInvalidKey, maxSlotName)
	}
	s := &state{name: name, stem: e.prefix + slotPart(name)}
	e.slots[name] = s
	return s, nil
}

// An entry is one of this game's keys, taken apart.
type entry struct {
	key, stem string
	kind      string // Empty for the save itself.
}

// entries returns this game's saves and copies, and nothing foreign.
func (e *Engine) entries() ([]entry, error) {
	keys, err := e.Storage.Keys()
	var entries []entry
	for _, key := range keys {
		rest, isOurs := strings.CutPrefix(key, e.prefix)
		rest, isSave := strings.CutSuffix(rest, extension)
		part, kind, isCopy := strings.Cut(rest, ".")
		if isOurs && isSave && (!isCopy || kind == start || kind == recent || keptNumber(kind) > 0) {
			entries = append(entries, entry{key, key[:len(e.prefix)+len(part)], kind})
		}
	}
	return entries, err
}

// occupied returns the slots that hold something, by name.
func (e *Engine) occupied() ([]*state, error) {
	return e.occupiedOr(func(*state) bool { return false })
}

// occupiedOr adds the empty slots that pass a test, which runs with mu held.
func (e *Engine) occupiedOr(wanted func(*state) bool) ([]*state, error) {
	entries, err := e.entries()
	if err != nil {
		return nil, err
	}
	var slots []*state
	for _, entry := range entries {
		if entry.kind == "" {
			if s, err := e.slot(e.nameOf(entry, entries)); err == nil && s.stem == entry.stem {
				slots = append(slots, s)
			}
		}
	}
	e.locked(func() {
		for _, s := range e.slots {
			if s.legacy != nil || wanted(s) {
				slots = append(slots, s)
			}
		}
	})
	sort.SliceStable(slots, func(i, j int) bool { return slots[i].name < slots[j].name })
	return slices.Compact(slots), nil
}

// nameOf undoes slotPart. A hashed name is found in the save, or in a copy.
func (e *Engine) nameOf(save entry, all []entry) string {
	part := save.stem[len(e.prefix):]
	if !strings.HasPrefix(part, "_") {
		return part
	}
	if name, err := spelling.DecodeString(part[1:]); err == nil {
		return string(name)
	}
	nameIn := func(key string) (string, bool) {
		stored, _, _ := e.Storage.LoadBytes(key)
		if parsed, err := format.Parse(stored); err == nil && slotPart(parsed.Slot) == part {
			return parsed.Slot, true
		}
		return part, false
	}
	name, found := nameIn(save.key)
	for i := 0; !found && i < len(all); i++ {
		if all[i].stem == save.stem {
			name, found = nameIn(all[i].key)
		}
	}
	return name
}
