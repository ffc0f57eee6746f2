package engine

import (
	"bytes"
	"errors"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// newestGoodCopy returns nil if there is none. A copy that is only too new
// counts as good: to pass over it would roll the slot back.
func (e *Engine) newestGoodCopy(s *state) (*backup, error) {
	backups, err := e.backups(s)
	if err != nil {
		return nil, err
	}
	for _, b := range backups {
		// Its age is unknown, but a routine copy is likely to be the newest.
		if errors.Is(b.err, format.ErrVersionUnsupported) && keptNumber(b.kind) == 0 {
			return nil, b.err
		}
	}
	for _, b := range backups {
		if b.save == nil {
			continue
		}
		if _, err := e.open(b.save); err == nil || errors.Is(err, format.ErrVersionUnsupported) {
			return &b, nil
		}
	}
	return nil, nil
}

// heal keeps a damaged slot's bytes, and puts the backup that was loaded in
// their place. If it cannot, they stay where they are, and the next write
// keeps them. It returns the mark of what the slot should now hold.
func (e *Engine) heal(f finding) slot.Mark {
	f.recovered = f.mark
	_ = e.Storage.Transact(func(locked *storage.Storage) error {
		damaged, found, err := e.load(f.state)
		if err != nil || slot.MarkOf(damaged, found) != f.mark {
			return err
		}
		if err := e.keep(locked, f.state, damaged, locked.SaveBytes); err != nil {
			return err
		}
		return locked.SaveBytes(f.key(), f.stored)
	})
	// Even a failed write may have landed.
	if now, _, err := e.load(f.state); err == nil && bytes.Equal(now, f.stored) {
		return slot.MarkOf(now, true)
	}
	return f.mark
}
