package engine

import (
	"errors"
	"fmt"
	"sort"
	"time"

	"github.com/savekit/savekit/internal/format"
)

// Info describes a save, for a load menu.
type Info struct {
	// Name is the slot's name.
	Name string
	// Timestamp is when the state was saved, by the clock of the device that
	// saved it.
	Timestamp time.Time
	// Version is the Config.Version that saved it.
	Version int
	// SizeBytes is the size of the stored value.
	SizeBytes int
	// Summary is what Config.Summary returned.
	Summary map[string]string
	// Damaged means that the stored value is bad, or could not be read.
	Damaged bool
	// Err says why only Name and SizeBytes are known: the save is Damaged, or
	// is in the format of a newer savekit.
	Err error
}

func describe(name string, stored []byte, save *format.Save, err error) Info {
	info := Info{Name: name, SizeBytes: len(stored), Err: err}
	if err != nil {
		info.Damaged = !errors.Is(err, format.ErrVersionUnsupported)
	} else {
		info.Timestamp, info.Version, info.Summary = time.UnixMilli(save.Timestamp), save.Version, save.Summary
	}
	return info
}

func sequenceOf(save *format.Save) int64 {
	if save == nil {
		return -1
	}
	return save.Sequence
}

// List describes every slot, newest first.
func (e *Engine) List() (list []Info, err error) {
	sequences := map[string]int64{}
	err = e.do(func() error {
		slots, listErr := e.occupied()
		for _, s := range slots {
			stored, found, err := e.load(s)
			if err != nil {
				list, listErr = append(list, describe(s.name, nil, nil, err)), errors.Join(listErr, err)
			} else if found {
				save, err := e.parse(stored)
				list, sequences[s.name] = append(list, describe(s.name, stored, save, err)), sequenceOf(save)+1
			}
		}
		return listErr
	})
	if err != nil {
		err = fmt.Errorf("list the slots: %w", err)
	}
	sort.SliceStable(list, func(i, j int) bool { return sequences[list[i].Name] > sequences[list[j].Name] })
	return list, err
}

// Exists reports whether a slot holds anything, sound or not.
func (e *Engine) Exists(name string) (found bool, err error) {
	err = e.on("look for", name, func(s *state) (err error) {
		_, found, err = e.load(s)
		return err
	})
	return found, err
}
