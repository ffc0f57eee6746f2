package engine

import (
	"fmt"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// contents is what a slot holds.
type contents struct {
	slot       shelf.Slot
	mark       guard.Mark // Zero if the slot is empty, or cannot be read.
	unreadable bool
	source     source
	value      []byte
	save       *format.Save // Nil if there is nothing to load, and then err says why.
	err        error
	damage     error // What is wrong with the slot's own value.
}

func (c contents) empty() bool { return c.mark == 0 && !c.unreadable }

// A source says where a slot's contents came from.
type source int

const (
	fromSlot    source = iota
	fromHistory        // The slot's value has vanished, or is damaged.
	fromOldSave        // The slot is empty, and an old save waits to be adopted.
)

// loadValue returns a slot's value, or what stands in for a missing one. It does
// not parse it.
func (e *Engine) loadValue(slot shelf.Slot) contents {
	c := contents{slot: slot}
	value, found, err := e.shelf.Load(slot)
	if err == nil && !found && e.history.Has(slot) {
		latest, latestErr := e.history.Latest(slot)
		value, found, err, c.source = latest.Value, latest.Save != nil, latestErr, fromHistory
	}
	if err == nil && !found {
		value, found = e.shelf.OldSave(slot)
		c.source = fromOldSave
	}
	switch {
	case err != nil:
		return contents{slot: slot, unreadable: true, err: err}
	case !found:
		return contents{slot: slot, err: ErrNotFound}
	}
	c.value, c.mark = value, guard.MarkOf(value, true)
	return c
}

// loadSave is loadValue, and then checks the value and reads its header.
func (e *Engine) loadSave(slot shelf.Slot) contents { return e.parseSave(e.loadValue(slot)) }

func (e *Engine) parseSave(c contents) contents {
	if c.err != nil {
		return c
	}
	if c.save, c.err = format.Parse(c.value); c.err == nil {
		e.shelf.Saw(c.slot, c.save.Header)
	} else if format.Damaged(c.err) {
		c.damage = c.err
	}
	return c
}

// loadOrRecover is loadSave, but gives the newest good copy in the place of a
// damaged value. The mark stays that of the damage.
func (e *Engine) loadOrRecover(slot shelf.Slot) contents {
	c := e.loadSave(slot)
	if c.damage == nil {
		return c
	}
	if latest, err := e.history.Latest(slot); err != nil {
		c.unreadable, c.err = true, fmt.Errorf("the save is damaged, and a backup is out of reach: %w", err)
	} else if latest.Save != nil {
		c.source, c.value, c.save, c.err = fromHistory, latest.Value, latest.Save, nil
		e.shelf.Saw(slot, c.save.Header)
	}
	return c
}

// dataOf returns the data of a save that is this game's, is not from a newer
// version of it, and is signed if it has to be.
func (e *Engine) dataOf(save *format.Save) ([]byte, error) {
	if save.Game != e.Key && save.Game != "" {
		return nil, fmt.Errorf("%w: it belongs to the game %.140q, not %q", format.ErrCorrupt, save.Game, e.Key)
	}
	if save.Version > e.Version {
		return nil, fmt.Errorf("%w: the save is version %d, and this game reads up to %d; update the game",
			format.ErrVersionUnsupported, save.Version, e.Version)
	}
	if e.SecretSince > 0 && save.Version < e.SecretSince {
		return save.Open("")
	}
	return save.Open(e.Secret)
}

// decodeData hands a save's data to the game. No lock may be held.
func (e *Engine) decodeData(data []byte, version int, decoder Decoder) (dropped []string, err error) {
	if version < e.Version && !e.CanMigrate {
		return nil, fmt.Errorf("%w: the save is version %d, and this game has no migration to %d",
			format.ErrVersionUnsupported, version, e.Version)
	}
	if err := report.Catch(func() (err error) { dropped, err = decoder(data, version); return err }); err != nil {
		return nil, fmt.Errorf("%w: %w", format.ErrCorrupt, err)
	}
	return dropped, nil
}

// decodeSave is dataOf, then decodeData.
func (e *Engine) decodeSave(save *format.Save, decoder Decoder) (dropped []string, err error) {
	data, err := e.dataOf(save)
	if err != nil {
		return nil, err
	}
	return e.decodeData(data, save.Version, decoder)
}
