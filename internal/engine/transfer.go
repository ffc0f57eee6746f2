package engine

import (
	"cmp"
	"fmt"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// Export returns the code for whatever a slot holds.
func (e *Engine) Export(name string) (string, error) {
	var c contents
	if err := e.withSlot("export", name, func(slot shelf.Slot) error { c = e.loadValue(slot); return c.err }); err != nil {
		return "", err
	}
	return format.Export(c.value), nil
}

// ExportState returns a code for the running game. It does not use the store.
func (e *Engine) ExportState() (string, error) {
	slot, _ := e.shelf.Slot("")
	next := &snapshot{slot: slot, line: e.lines.Playing()}
	err := e.captureState(next, false)
	if err == nil {
		err = e.encodeSnapshot(next, false, func() {})
	}
	if err != nil {
		return "", fmt.Errorf("export the game: %w", err)
	}
	return format.Export(next.value), nil
}

// Import stores a code, or a save file's text, if check accepts its data.
func (e *Engine) Import(name string, pasted []byte, check Decoder) error {
	slot, err := e.shelf.Slot(name)
	if err != nil {
		return err
	}
	value, err := format.Import(pasted)
	if format.IsBundle(value) {
		err = fmt.Errorf("%w: the code holds all of a game's slots, so import them all", format.ErrCorrupt)
	}
	if err == nil {
		err = e.importValue(slot, value, check)
	}
	return report.Failed("import into", slot.Name, err)
}

// Restore stores one of a slot's backups, if check accepts its data.
func (e *Engine) Restore(name, id string, check Decoder) error {
	var target shelf.Slot
	var backup history.Copy
	if err := e.withSlot("restore", name, func(slot shelf.Slot) error {
		target, backup.Err = slot, fmt.Errorf("backup %.40q: %w", id, ErrNotFound)
		err := e.history.Each(slot, func(c history.Copy, err error) bool {
			if c.ID == id {
				backup, backup.Err = c, cmp.Or(err, c.Err)
			}
			return backup.Save == nil
		})
		return cmp.Or(err, backup.Err)
	}); err != nil {
		return err
	}
	return report.Failed("restore", target.Name, e.importValue(target, backup.Value, check))
}

func (e *Engine) importValue(slot shelf.Slot, value []byte, check Decoder) error {
	save, err := e.checkSave(value, check)
	if err != nil {
		return err
	}
	save.slot = slot
	return e.storeImports([]checkedSave{save})
}

// A checkedSave comes from outside, and the game could load it.
type checkedSave struct {
	slot   shelf.Slot // Where it is to go.
	header format.Header
	data   []byte
	size   int
}

func (e *Engine) checkSave(value []byte, check Decoder) (v checkedSave, err error) {
	save, err := format.Parse(value)
	if err != nil {
		return v, err
	}
	v = checkedSave{header: save.Header, size: len(value)}
	if save.Bare {
		v.header.Line = 1
	}
	if v.data, err = e.dataOf(save); err != nil {
		return v, err
	}
	// Anyone can compute a checksum, so it vouches for no limit.
	if v.data, err = format.TidyData(v.data); err != nil {
		return v, err
	}
	if v.header.Thumbnail, err = format.NewThumbnail(save.Thumbnail.Picture()); err != nil {
		return v, err
	}
	if err := format.CheckSummary(save.Summary); err != nil {
		return v, err
	}
	_, err = e.decodeData(v.data, save.Version, check)
	return v, err
}

// storeImports makes each save the latest in turn, under its own time and version.
func (e *Engine) storeImports(saves []checkedSave) error {
	return e.withStore(func() error {
		if err := e.eachSlot(func(contents) {}); err != nil {
			return err
		}
		for i, save := range saves {
			save.header.Sequence = e.shelf.NextSequence()
			if _, err := e.storeCopy(save.slot, save.header, save.data); err != nil && len(saves) > 1 {
				return fmt.Errorf("stored %d of %d, but not slot %q: %w", i, len(saves), save.slot.Name, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

// storeCopy replaces what a slot holds with a save that is not the running
// game's. The slot is then guarded, or the next autosave would undo this.
func (e *Engine) storeCopy(slot shelf.Slot, header format.Header, data []byte) (guard.Mark, error) {
	header.From = 0
	value := format.Encode(e.withNames(slot, header), data, e.Secret, e.host.Scarce)
	next := &snapshot{Write: guard.Write{Taken: e.guards.tick(), Replace: true}, slot: slot, header: header, value: value}
	return guard.MarkOf(value, true), e.storeSnapshot(next, func() {})
}
