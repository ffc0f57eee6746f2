package engine

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/shelf"
)

// Info describes a save, or one of its backups. Package profile documents its
// members.
type Info struct {
	format.Header // Zero if Err is set.
	Name          string
	SizeBytes     int
	Damaged       bool
	Err           error
	ID            string // Only a backup has one.
	Kept          bool
}

func describe(name string, value []byte, save *format.Save, err error) Info {
	if err != nil {
		sound := errors.Is(err, format.ErrVersionUnsupported) || errors.Is(err, host.ErrArriving)
		return Info{Name: name, SizeBytes: len(value), Err: err, Damaged: !sound}
	}
	return Info{Name: name, SizeBytes: len(value), Header: save.Header}
}

// List describes every slot, newest first.
func (e *Engine) List() (list []Info, err error) {
	err = e.withStore(func() error {
		slots, errs := e.slots()
		for _, slot := range slots {
			c := e.loadSave(slot)
			if c.unreadable {
				errs = errors.Join(errs, c.err)
			}
			if !c.empty() {
				list = append(list, describe(slot.Name, c.value, c.save, c.err))
			}
		}
		return errs
	})
	if err != nil {
		err = fmt.Errorf("list the slots: %w", err)
	}
	sort.SliceStable(list, func(i, j int) bool {
		return list[i].Err == nil && (list[j].Err != nil || list[i].Order() > list[j].Order())
	})
	return list, err
}

// Exists reports whether a slot holds anything, damaged or not.
func (e *Engine) Exists(name string) (found bool, err error) {
	err = e.withSlot("look for", name, func(slot shelf.Slot) error {
		c := e.loadValue(slot)
		found = c.mark != 0 || errors.Is(c.err, host.ErrArriving)
		if c.unreadable {
			return c.err
		}
		return nil
	})
	return found, err
}

// Backups lists a slot's earlier values, each once: newest first, and damaged
// ones last. With an error, it lists those that it could read.
func (e *Engine) Backups(name string) (list []Info, err error) {
	err = e.withSlot("list the backups of", name, func(slot shelf.Slot) (errs error) {
		current := history.ID(slot, e.loadValue(slot).value)
		err := e.history.Each(slot, func(c history.Copy, err error) bool {
			errs = errors.Join(errs, err)
			if listed := slices.IndexFunc(list, func(b Info) bool { return b.ID == c.ID }); listed >= 0 {
				list[listed].Kept = list[listed].Kept || c.Kept
			} else if err == nil && (c.Kept || c.ID != current) {
				b := describe(slot.Name, c.Value, c.Save, c.Err)
				b.ID, b.Kept = c.ID, c.Kept
				list = append(list, b)
			}
			return true
		})
		return errors.Join(errs, err)
	})
	sort.SliceStable(list, func(i, j int) bool { return list[i].Err == nil && list[j].Err != nil })
	return list, err
}
