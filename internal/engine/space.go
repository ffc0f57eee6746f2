package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

var errGaveWay = fmt.Errorf("%w, so a copy gave way to a save", storage.ErrQuota)

// put stores a value. If the store is full, it removes this game's copies one
// at a time until the value fits; if it never does, it puts them back.
//
// next is the snapshot that the value holds, or nil if the value is no save.
func (e *Engine) put(locked *storage.Storage, key string, value []byte, next *snapshot) error {
	err := locked.SaveBytes(key, value)
	if !errors.Is(err, storage.ErrQuota) {
		e.overfull = e.overfull && err != nil
		return err
	}
	var removed []backup
	// Once far more than the value's size is free, copies are not the trouble.
	budget := 4*len(value) + 64<<10
	copies, lastGood := e.spareCopies(next)
	for _, c := range copies {
		stored, found, _ := locked.LoadBytes(c.key)
		if !found {
			continue
		}
		// A store that is over its quota takes nothing back. Find that out before
		// risking a precious copy.
		if c == lastGood && locked.SaveBytes(c.key, stored) != nil ||
			keptNumber(c.kind) > 0 && len(removed) > 0 && !takesBack(locked, removed[len(removed)-1]) {
			break
		}
		removed = append(removed, backup{entry: c, stored: stored})
		if locked.Remove(c.key) != nil {
			continue
		}
		budget -= len(stored)
		if err = locked.SaveBytes(key, value); !errors.Is(err, storage.ErrQuota) || budget < 0 {
			break
		}
	}
	for _, c := range slices.Backward(removed) {
		lost := err != nil && locked.SaveBytes(c.key, c.stored) != nil
		e.overfull = e.overfull || lost
		if next != nil && (lost || err == nil && keptNumber(c.kind) > 0) {
			e.locked(func() { e.report(next.state, fmt.Errorf("%s: %w", c.key, errGaveWay)) })
		}
	}
	return err
}

func takesBack(locked *storage.Storage, removed backup) bool {
	return locked.SaveBytes(removed.key, removed.stored) == nil && locked.Remove(removed.key) == nil
}

// spareCopies returns the copies that may make room, in order. Kept copies
// give way only to a save. A damaged slot's last good copy gives way only to a
// save that replaces that very slot, and is then returned as lastGood too.
func (e *Engine) spareCopies(next *snapshot) (copies []entry, lastGood entry) {
	copies, copiesErr := e.copies()
	slots, slotsErr := e.occupied()
	if copiesErr != nil || slotsErr != nil {
		return nil, lastGood
	}
	if next == nil || e.overfull {
		copies = slices.DeleteFunc(copies, func(c entry) bool { return keptNumber(c.kind) > 0 })
	}
	for _, s := range slots {
		stored, _, err := e.load(s)
		if _, parseErr := format.Parse(stored); err == nil && !format.Damaged(parseErr) {
			continue
		}
		good, err := e.newestGoodCopy(s)
		copies = slices.DeleteFunc(copies, func(c entry) bool {
			return err != nil && c.stem == s.stem || good != nil && c == good.entry
		})
		if good != nil && next != nil && next.forced && next.state == s {
			lastGood = good.entry
		}
	}
	if lastGood.key != "" {
		copies = append(copies, lastGood)
	}
	return copies, lastGood
}
