package engine

import (
	"fmt"

	"github.com/savekit/savekit/internal/format"
)

// load returns what a slot holds.
func (e *Engine) load(s *state) (stored []byte, found bool, err error) {
	stored, found, err = e.Storage.LoadBytes(s.key())
	if err == nil && !found && s.legacy != nil {
		return s.legacy, true, nil
	}
	return stored, found, err
}

// mustLoad is load, with an empty slot as ErrNotFound.
func (e *Engine) mustLoad(s *state) ([]byte, error) {
	stored, found, err := e.load(s)
	if err == nil && !found {
		err = ErrNotFound
	}
	return stored, err
}

// parse reads the header of a value in the store, and notes its sequence number.
func (e *Engine) parse(stored []byte) (*format.Save, error) {
	save, err := format.Parse(stored)
	if err == nil {
		e.locked(func() { e.sequence = max(e.sequence, save.Sequence) })
	}
	return save, err
}

// open returns the data of a save that is this game's, is not from a newer
// version of it, and is signed if it has to be.
func (e *Engine) open(save *format.Save) ([]byte, error) {
	if !save.Bare && save.Game != e.Key {
		return nil, fmt.Errorf("%w: it belongs to the game %.140q, not %q", format.ErrCorrupt, save.Game, e.Key)
	}
	if save.Version > e.Version {
		return nil, fmt.Errorf("%w: the save is version %d, and this game reads up to %d; update the game",
			format.ErrVersionUnsupported, save.Version, e.Version)
	}
	return save.Open(e.Secret)
}

// decode hands a save's data to the game. No lock may be held.
func (e *Engine) decode(data []byte, version int, decoder Decoder) (dropped []string, err error) {
	if version < e.Version && !e.CanMigrate {
		return nil, fmt.Errorf("%w: the save is version %d, and this game has no migration to %d",
			format.ErrVersionUnsupported, version, e.Version)
	}
	if err := call(func() (err error) { dropped, err = decoder(data, version); return err }); err != nil {
		return nil, fmt.Errorf("%w: %w", format.ErrCorrupt, err)
	}
	return dropped, nil
}

// use is open, then decode.
func (e *Engine) use(save *format.Save, decoder Decoder) (dropped []string, err error) {
	data, err := e.open(save)
	if err != nil {
		return nil, err
	}
	return e.decode(data, save.Version, decoder)
}
