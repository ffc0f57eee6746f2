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
	if err := e.on("export", name, func(slot shelf.Slot) error { c = e.fetch(slot); return c.err }); err != nil {
		return "", err
	}
	return format.Export(c.value), nil
}

// Import stores a code, or a save file's text, if check accepts its data.
func (e *Engine) Import(name string, pasted []byte, check Decoder) error {
	slot, err := e.shelf.Slot(name)
	if err != nil {
		return err
	}
	value, err := format.Import(pasted)
	if err == nil {
		err = e.importValue(slot, value, check)
	}
	return report.Failed("import into", slot.Name, err)
}

// Restore stores one of a slot's backups, if check accepts its data.
func (e *Engine) Restore(name, id string, check Decoder) error {
	var target shelf.Slot
	var backup history.Copy
	if err := e.on("restore", name, func(slot shelf.Slot) error {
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

// importValue makes a stored value the latest save, under its own time and
// version. The slot is then guarded, or the running game's next autosave would
// undo this.
func (e *Engine) importValue(slot shelf.Slot, value []byte, check Decoder) error {
	header, data, err := e.vet(value, check)
	if err != nil {
		return err
	}
	return e.do(func() error {
		if err := e.eachSlot(func(shelf.Slot, contents) {}); err != nil {
			return err
		}
		header.Sequence = e.shelf.NextSequence()
		return e.commitCopy(slot, header, data)
	})
}

// vet returns a save from outside, if the game could load it.
func (e *Engine) vet(value []byte, check Decoder) (h format.Header, data []byte, err error) {
	save, err := format.Parse(value)
	if err != nil {
		return h, nil, err
	}
	if data, err = e.dataOf(save); err != nil {
		return h, nil, err
	}
	// Anyone can compute a checksum, so it vouches for no limit.
	if data, err = format.TidyData(data); err != nil {
		return h, nil, err
	}
	if err := format.CheckSummary(save.Summary); err != nil {
		return h, nil, err
	}
	if h = save.Header; save.Bare {
		h.Line = 1
	}
	_, err = e.decodeData(data, save.Version, check)
	return h, data, err
}

// commitCopy replaces what a slot holds with a save that is not the running game's.
func (e *Engine) commitCopy(slot shelf.Slot, header format.Header, data []byte) error {
	header.From = 0
	return e.commit(&snapshot{
		Write: guard.Write{Taken: e.guards.tick(), Replace: true}, slot: slot, header: header,
		value: format.Encode(e.labelled(slot, header), data, e.Secret, e.host.Scarce),
	}, func() {})
}
