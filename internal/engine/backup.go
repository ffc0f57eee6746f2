package engine

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// The kinds of copy. The first two are the routine ones.
const (
	start      = "start"  // What the slot held before this run's first write.
	recent     = "recent" // What it held before a later one.
	keptPrefix = "kept-"  // With a rising number: what an unusual write overwrote.

	maxKept    = 5
	renewEvery = 5 * time.Minute
)

// keptNumber returns 0 for a kind that is not a kept copy's.
func keptNumber(kind string) int {
	digits, ok := strings.CutPrefix(kind, keptPrefix)
	if !ok {
		return 0
	}
	n, _ := strconv.ParseUint(digits, 10, 30)
	return int(n)
}

// A Backup is an earlier value of a slot.
type Backup struct {
	// ID names this content for Restore. It never comes to mean other content.
	ID string
	// Kept is set for what an unusual write overwrote, such as Replace.
	// Routine backups never push those out.
	Kept bool
	Info
}

// A backup is a copy that has been read.
type backup struct {
	entry
	stored []byte
	save   *format.Save // Nil if err is set.
	err    error
}

func (b backup) id() string {
	return fmt.Sprintf("%08x-%x", crc32.ChecksumIEEE(b.stored), len(b.stored))
}

// copiesOf returns a slot's copies: the routine ones, then the kept, oldest first.
func (e *Engine) copiesOf(s *state) ([]entry, error) {
	copies, err := e.copies()
	return slices.DeleteFunc(copies, func(c entry) bool { return c.stem != s.stem }), err
}

// copies is copiesOf for every slot.
func (e *Engine) copies() ([]entry, error) {
	entries, err := e.entries()
	entries = slices.DeleteFunc(entries, func(c entry) bool { return c.kind == "" })
	sort.SliceStable(entries, func(i, j int) bool { return keptNumber(entries[i].kind) < keptNumber(entries[j].kind) })
	return entries, err
}

// backups reads a slot's copies, newest first and damaged ones last. With an
// error, it returns those that it could read.
func (e *Engine) backups(s *state) ([]backup, error) {
	if e.NoBackups {
		return nil, nil
	}
	copies, err := e.copiesOf(s)
	var backups []backup
	for _, c := range slices.Backward(copies) {
		stored, found, loadErr := e.Storage.LoadBytes(c.key)
		if err = errors.Join(err, loadErr); found {
			save, parseErr := e.parse(stored)
			backups = append(backups, backup{c, stored, save, parseErr})
		}
	}
	sort.SliceStable(backups, func(i, j int) bool { return sequenceOf(backups[i].save) > sequenceOf(backups[j].save) })
	return backups, err
}

// Backups lists a slot's copies, each content once.
func (e *Engine) Backups(name string) (list []Backup, err error) {
	err = e.on("list the backups of", name, func(s *state) error {
		backups, err := e.backups(s)
		for _, b := range backups {
			if id := b.id(); !slices.ContainsFunc(list, func(listed Backup) bool { return listed.ID == id }) {
				list = append(list, Backup{id, keptNumber(b.kind) > 0, describe(s.name, b.stored, b.save, b.err)})
			}
		}
		return err
	})
	return list, err
}

// backUp makes a routine copy of what a write has just overwritten, if one is
// due. It comes after the save, so that it never takes the save's space.
func (e *Engine) backUp(locked *storage.Storage, next *snapshot, old predecessor) {
	first := !next.started
	next.started = true
	kind := recent
	switch {
	case next.forced || !old.good:
		next.renewed = time.Time{} // A new line of play should soon have a backup of its own.
		return
	case e.NoBackups:
		return
	case first:
		kind = start
	case next.renewed.IsZero() || time.Since(next.renewed) >= renewEvery:
		next.renewed = time.Now()
	default:
		return
	}
	if err := locked.SaveBytes(next.copyKey(kind), old.stored); err != nil && !errors.Is(err, storage.ErrQuota) {
		e.locked(func() { e.report(next.state, next.failed("back up", err)) })
	}
}

// keep makes a kept copy, unless there is one of these bytes already.
func (e *Engine) keep(locked *storage.Storage, s *state, stored []byte, save func(key string, value []byte) error) error {
	if e.NoBackups {
		return nil
	}
	kept, err := e.copiesOf(s)
	if err != nil {
		return err
	}
	kept = slices.DeleteFunc(kept, func(c entry) bool { return keptNumber(c.kind) == 0 })
	last := 0
	for _, c := range kept {
		if other, found, _ := locked.LoadBytes(c.key); found && bytes.Equal(other, stored) {
			return nil
		}
		last = keptNumber(c.kind)
	}
	if err := save(s.copyKey(keptPrefix+strconv.Itoa(last+1)), stored); err != nil {
		return err
	}
	for _, c := range kept[:max(len(kept)+1-maxKept, 0)] {
		_ = locked.Remove(c.key) // If this fails, the next kept copy prunes it.
	}
	return nil
}
