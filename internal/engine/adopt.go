package engine

import (
	"fmt"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// An old save is its slot's legacy until a marker in the store says that it
// has been adopted. Meanwhile it stands in for the slot whenever that is
// empty. So one that is damaged, or finds no room, is listed, read, exported
// and guarded like any other save, and a new game cannot hide it by accident.

func (s *state) markerKey() string { return s.stem + ".adopted" }

// Adopt fills an empty slot with a save from before savekit, once.
func (e *Engine) Adopt(name string, data []byte, version int, saved time.Time) (adopted bool, err error) {
	err = e.on("adopt into", name, func(s *state) error {
		adopted, err = e.adopt(s, func() ([]byte, error) {
			if version < 0 {
				return nil, fmt.Errorf("%w: %d is negative", format.ErrVersionUnsupported, version)
			}
			data, err := format.TidyData(data)
			if err != nil {
				return nil, err
			}
			at := saved.UnixMilli()
			if at > 1<<52 || at < -1<<52 {
				return nil, fmt.Errorf("%w: its time is out of range", format.ErrCorrupt)
			}
			return e.encode(s, format.Header{Version: version, Timestamp: at, Sequence: format.SequenceAt(at)}, data), nil
		})
		return err
	})
	return adopted, err
}

// adoptZxKit adopts this game's zx-kit saves, and leaves the originals.
func (e *Engine) adoptZxKit() error {
	if e.host.Foreign == nil {
		return nil
	}
	entries, err := e.host.Foreign("zxkit:" + e.Key + ":")
	delete(entries, "hiscore")
	for name, entry := range entries {
		s, slotErr := e.slot(name)
		if slotErr != nil {
			e.locked(func() { e.reports = append(e.reports, report{name, fmt.Errorf("adopt from zx-kit: %w", slotErr)}) })
			continue
		}
		_, adoptErr := e.adopt(s, func() ([]byte, error) { return e.convert(s, entry) })
		if adoptErr != nil {
			s.legacy = entry
			e.locked(func() { e.report(s, s.failed("adopt zx-kit's save into", adoptErr)) })
		}
	}
	return err
}

func (e *Engine) convert(s *state, entry []byte) ([]byte, error) {
	save, err := format.Parse(entry)
	if err != nil {
		return nil, err
	}
	data, err := e.open(save)
	if err != nil {
		return nil, err
	}
	return e.encode(s, save.Header, data), nil
}

// adopt calls old only if the slot has no marker.
func (e *Engine) adopt(s *state, old func() ([]byte, error)) (adopted bool, err error) {
	_, marked, markerErr := e.Storage.LoadBytes(s.markerKey())
	if marked {
		s.legacy = nil
		return false, nil
	}
	stored, oldErr := old()
	if oldErr == nil {
		s.legacy = stored
		_, _ = e.parse(stored) // Its time may be ahead of the clock, and the next save must be later.
	}
	if markerErr != nil {
		return false, markerErr
	}
	err = e.Storage.Transact(func(locked *storage.Storage) error {
		_, occupied, err := locked.LoadBytes(s.key())
		if err != nil {
			return err
		}
		if !occupied {
			if oldErr != nil {
				return oldErr
			}
			if err := e.put(locked, s.key(), stored, nil); err != nil {
				return err
			}
			adopted = true
			e.locked(func() {
				// As if it had been there from the start, unless the game has looked since.
				if s.loaded == 0 && s.guard() == nil {
					s.tracker.Saw(slot.MarkOf(stored, true))
				}
			})
		}
		return e.markAdopted(locked, s)
	})
	return adopted, err
}

// markAdopted ends a slot's legacy.
func (e *Engine) markAdopted(locked *storage.Storage, s *state) error {
	err := e.put(locked, s.markerKey(), []byte("1"), nil)
	if err == nil {
		s.legacy = nil
	}
	return err
}
