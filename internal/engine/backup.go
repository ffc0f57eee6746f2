package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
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
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(keptNumber(a.kind), keptNumber(b.kind)) })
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
	slices.SortStableFunc(backups, func(a, b backup) int { return cmp.Compare(sequenceOf(b.save), sequenceOf(a.save)) })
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
func (e *Engine) keep(locked *storage.Storage, s *state, stored []byte) error {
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
	if err := e.put(locked, s.copyKey(keptPrefix+strconv.Itoa(last+1)), stored, nil); err != nil {
		return err
	}
	for _, c := range kept[:max(len(kept)+1-maxKept, 0)] {
		_ = locked.Remove(c.key) // If this fails, the next kept copy prunes it.
	}
	return nil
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
		if err := e.keep(locked, f.state, damaged); err != nil {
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
