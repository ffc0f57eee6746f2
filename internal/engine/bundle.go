package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/storage"
)

// ExportAll returns one code for every slot, the latest last. It leaves out those
// that check refuses.
func (e *Engine) ExportAll(check Decoder) (code string, err error) {
	var all []contents
	err = e.withStore(func() error {
		return e.eachSlot(func(c contents) { all = append(all, c) })
	})
	if err == nil {
		code, err = e.bundleSlots(all, check)
	}
	e.reporter.Deliver()
	if err != nil {
		return "", fmt.Errorf("export the slots: %w", err)
	}
	return code, nil
}

func (e *Engine) bundleSlots(all []contents, check Decoder) (string, error) {
	// Sorted as List does, so that slots of equal rank keep their order too.
	sort.SliceStable(all, func(i, j int) bool { return all[i].outranks(all[j]) })
	var saves [][]byte
	whyNone := ErrNotFound
	for _, c := range slices.Backward(all) {
		var data []byte
		if c.err == nil {
			data, c.err = e.dataOf(c.save)
		}
		if c.unreadable || errors.Is(c.err, format.ErrVersionUnsupported) {
			return "", report.Failed("read", c.slot.Name, c.err)
		}
		if c.err == nil {
			_, c.err = e.decodeData(data, c.save.Version, check)
		}
		if c.err == nil {
			saves = append(saves, format.Encode(e.withNames(c.slot, c.save.Header), data, e.Secret, false))
		} else if c.mark != 0 { // ImportAll would refuse the whole code for it.
			whyNone = report.Failed("export", c.slot.Name, c.err)
			e.reporter.Tell(c.slot.Name, whyNone)
		}
	}
	if len(saves) == 0 {
		return "", whyNone
	}
	bundle, err := format.Bundle(saves)
	if err != nil {
		return "", err
	}
	return format.Export(bundle), nil
}

// ImportAll stores each save in a code under its own name, if check accepts
// them all.
func (e *Engine) ImportAll(pasted []byte, check Decoder) error {
	saves, err := e.checkCode(pasted, check)
	if err == nil {
		err = e.storeImports(saves)
	}
	if err != nil {
		return fmt.Errorf("import the slots: %w", err)
	}
	return nil
}

// PeekCode decodes and describes the saves in a code, the latest last.
func (e *Engine) PeekCode(pasted []byte, decoder Decoder) (infos []Info, err error) {
	saves, err := e.checkCode(pasted, decoder)
	if err != nil {
		return nil, fmt.Errorf("peek at the code: %w", err)
	}
	for _, save := range saves {
		infos = append(infos, Info{Header: save.header, Name: save.slot.Name, SizeBytes: save.size})
	}
	return infos, nil
}

// checkCode returns the saves in a code, if the game could load each one.
func (e *Engine) checkCode(pasted []byte, check Decoder) (saves []checkedSave, err error) {
	stored, err := format.Import(pasted)
	if err != nil {
		return nil, err
	}
	values, err := format.Unbundle(stored)
	taken, size := map[string]bool{}, 0
	for i, value := range values {
		save, err := e.checkSave(value, check)
		if err == nil {
			save.slot, err = e.shelf.Slot(save.header.Slot)
		}
		size += len(save.data)
		if err == nil && size > format.MaxData {
			err = fmt.Errorf("%w: together the saves are over %d MiB", storage.ErrTooLarge, format.MaxData>>20)
		} else if err == nil && taken[save.slot.Key()] {
			err = fmt.Errorf("%w: the code holds that slot twice", format.ErrCorrupt)
		}
		if err != nil && format.IsBundle(stored) {
			return nil, fmt.Errorf("save %d of %d (%.200q): %w", i+1, len(values), cmp.Or(save.header.Slot, "unnamed"), err)
		} else if err != nil {
			return nil, err
		}
		saves, taken[save.slot.Key()] = append(saves, save), true
	}
	return saves, err
}
