package profile

import (
	"encoding/json"
	"time"
)

// Copy puts the save of one slot in another, and keeps a copy of what was
// there. The save keeps its time, and [Profile.ReadLatest] loads what it did
// before, unless that was the target. If the source is guarded, so is the target.
func (p *Profile[T]) Copy(from, to string) error { return p.engine.Copy(from, to) }

// Rename is Copy, after which the source's backups move to the target and the
// source is deleted. After an error the save may be under both names.
func (p *Profile[T]) Rename(from, to string) error { return p.engine.Rename(from, to) }

// Export returns a slot as one line of ASCII that imports on any platform. It
// works for a damaged slot too, so that a player can send it in.
func (p *Profile[T]) Export(slot string) (code string, err error) { return p.engine.Export(slot) }

// Import stores an export code, or a save file's own text, as the latest save.
// It checks everything before it touches the slot, and keeps a copy of what
// was there. The slot is then guarded until it is read, so that an autosave
// cannot undo the import.
func (p *Profile[T]) Import(slot, code string) error {
	return p.engine.Import(slot, []byte(code), p.codec.check)
}

// ExportAll returns every slot in one code, of at most 64 MiB of JSON. A damaged
// slot gives its newest backup. One that the game cannot load is left out, and
// OnError hears; but one that is too new or cannot be read fails the export.
// If every slot is left out, the error is that of the latest.
func (p *Profile[T]) ExportAll() (code string, err error) { return p.engine.ExportAll(p.codec.check) }

// ImportAll imports each save in a code under its own name, and in its order, so
// that [Profile.ReadLatest] loads what it did on the other side. It checks them
// all before it stores any. Other slots are left alone.
func (p *Profile[T]) ImportAll(code string) error {
	return p.engine.ImportAll([]byte(code), p.codec.check)
}

// ExportState returns a code for the running game. It needs no storage, so it is
// the way out when that is full or blocked.
func (p *Profile[T]) ExportState() (code string, err error) { return p.engine.ExportState() }

// PeekCode checks a code as Import would, and returns its migrated state. Of a
// code from ExportAll it returns the latest. It needs no storage.
func (p *Profile[T]) PeekCode(code string) (T, Info, error) {
	var state, none T
	infos, err := p.engine.PeekCode([]byte(code), p.codec.peek(&state))
	if err != nil {
		return none, Info{}, err
	}
	return state, infoOf(infos[len(infos)-1]), nil
}

// Adopt hands over a save from before the game used savekit. Call it on every
// start: it fills an empty slot once, and a slot deleted later stays deleted.
// The save keeps its time, and is migrated like any other.
func (p *Profile[T]) Adopt(slot string, data json.RawMessage, version int, saved time.Time) (adopted bool, err error) {
	return p.engine.Adopt(slot, data, version, saved.UnixMilli())
}
