package engine

import (
	"fmt"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
	"github.com/savekit/savekit/internal/zxkit"
)

// Adopt fills an empty slot with a save from before savekit, once. savedAt is
// in Unix milliseconds.
func (e *Engine) Adopt(name string, data []byte, version int, savedAt int64) (adopted bool, err error) {
	err = e.withSlot("adopt into", name, func(slot shelf.Slot) error {
		adopted, err = e.adopt(slot, func() (h format.Header, tidy []byte, err error) {
			switch {
			case version < 0:
				return h, nil, fmt.Errorf("%w: %d is negative", format.ErrVersionUnsupported, version)
			case savedAt > 1<<52 || savedAt < -1<<52:
				return h, nil, fmt.Errorf("%w: its time is out of range", format.ErrCorrupt)
			}
			tidy, err = format.TidyData(data)
			return format.Header{Version: version, Timestamp: savedAt, Sequence: format.SequenceAt(savedAt)}, tidy, err
		})
		return err
	})
	return adopted, err
}

// adoptZxKit adopts this game's zx-kit saves, and leaves the originals.
func (e *Engine) adoptZxKit() error {
	entries, err := zxkit.Saves(e.host, e.Key)
	for name, entry := range entries {
		slot, err := e.shelf.Slot(name)
		if err != nil {
			e.reporter.Tell(name, fmt.Errorf("adopt from zx-kit: %w", err))
			continue
		}
		if _, err := e.adopt(slot, func() (format.Header, []byte, error) {
			save, err := format.Parse(entry)
			if err != nil {
				return format.Header{}, nil, err
			}
			data, err := e.dataOf(save)
			return save.Header, data, err
		}); err != nil {
			e.shelf.Offer(slot, entry)
			e.reporter.Tell(slot.Name, report.Failed("adopt zx-kit's save into", slot.Name, err))
		}
	}
	return err
}

// adopt calls old only if the slot has not had its old save yet.
func (e *Engine) adopt(slot shelf.Slot, old func() (format.Header, []byte, error)) (adopted bool, err error) {
	marked, deleted, markerErr := e.shelf.Adopted(slot)
	if deleted { // Its note will not last. If this fails, the next start does it.
		_ = e.underLock(func() error { return e.shelf.MarkAdopted(slot, e.history.Put) })
	}
	if marked || deleted {
		return false, nil
	}
	var value []byte
	header, data, oldErr := old()
	if oldErr == nil {
		value = format.Encode(e.withNames(slot, header), data, e.Secret, e.host.Scarce)
		e.shelf.Offer(slot, value)
		e.shelf.Saw(slot, header) // Its time may be ahead of the clock, and the next save must be later.
	}
	if markerErr != nil {
		return false, markerErr
	}
	err = e.underLock(func() error {
		if _, err := e.history.Keys(); err != nil {
			return err
		}
		c := e.loadValue(slot)
		if c.unreadable {
			return c.err
		}
		if c.empty() || c.source == fromOldSave {
			if oldErr != nil {
				return oldErr
			}
			if err := e.history.Put(slot.Key(), value); err != nil {
				return err
			}
			adopted = true
			e.guards.note(slot, guard.Event{Kind: guard.Found, Value: guard.MarkOf(value, true)})
			defer e.history.Record(slot, value, header) // After the marker, which needs the room more.
		}
		return e.shelf.MarkAdopted(slot, e.history.Put)
	})
	return adopted, err
}
