package engine

import (
	"cmp"
	"fmt"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
)

// Export returns the code for whatever a slot holds.
func (e *Engine) Export(name string) (string, error) {
	var stored []byte
	if err := e.on("export", name, func(s *state) (err error) {
		stored, err = e.mustLoad(s)
		return err
	}); err != nil {
		return "", err
	}
	return format.Export(stored), nil
}

// Import stores a code, or a save file's text, if check accepts its data.
func (e *Engine) Import(name string, pasted []byte, check Decoder) error {
	s, err := e.slot(name)
	if err != nil {
		return err
	}
	stored, err := format.Import(pasted)
	if err == nil {
		err = e.install(s, stored, check)
	}
	return s.failed("import into", err)
}

// Restore stores one of a slot's backups, if check accepts its data.
func (e *Engine) Restore(name, id string, check Decoder) error {
	s, err := e.slot(name)
	if err != nil {
		return err
	}
	var stored []byte
	if err = e.do(func() error {
		backups, err := e.backups(s)
		for _, b := range backups {
			if b.id() == id {
				stored = b.stored
				return nil
			}
		}
		return cmp.Or(err, fmt.Errorf("backup %.40q: %w", id, ErrNotFound))
	}); err == nil {
		err = e.install(s, stored, check)
	}
	return s.failed("restore", err)
}

// install makes stored the latest save, under its own time and version. It
// then guards the slot, or the running game's next autosave would undo this.
func (e *Engine) install(s *state, stored []byte, check Decoder) error {
	save, err := format.Parse(stored)
	if err != nil {
		return err
	}
	data, err := e.open(save)
	if err != nil {
		return err
	}
	// Anyone can compute a checksum, so it vouches for no limit.
	if data, err = format.TidyData(data); err != nil {
		return err
	}
	if err := format.CheckSummary(save.Summary); err != nil {
		return err
	}
	if _, err := e.decode(data, save.Version, check); err != nil {
		return err
	}
	return e.do(func() error {
		if err := e.survey(false); err != nil {
			return err
		}
		next := &snapshot{state: s, header: save.Header, data: data, taken: e.tick(), forced: true}
		next.header.Sequence = e.nextSequence()
		if err := e.commit(next); err != nil {
			// It may have landed all the same, and is not the running game's to overwrite.
			e.locked(func() { s.tracker.Tried(0) })
			return err
		}
		e.locked(func() {
			s.tracker.Raise(slot.Conflict)
			e.restart(s)
		})
		return nil
	})
}
