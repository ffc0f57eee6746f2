// Package profile keeps a game's named saves: in files on a desktop and in
// localStorage in a browser, with the same behaviour in both.
//
// Under default settings nothing that it does loses a save. A slot that could
// not be loaded is guarded: writes to it fail with [slot.ErrGuarded] until it
// is read successfully, replaced or deleted.
//
// A slot's name is any text of up to 200 characters; "" means "default".
// Errors of package storage pass through.
package profile

import (
	"time"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
)

// Errors to test for with [errors.Is].
var (
	// ErrNotFound means that nothing is stored. It is the only error after
	// which a game should start afresh without asking the player.
	ErrNotFound = engine.ErrNotFound
	// ErrParse means that a save or code is not JSON.
	ErrParse = format.ErrParse
	// ErrCorrupt means a wrong shape or checksum, another game's save, or a
	// failed Migrate or Deserialize.
	ErrCorrupt = format.ErrCorrupt
	// ErrVersionUnsupported means that a save is newer than Config.Version, or
	// older with no Config.Migrate.
	ErrVersionUnsupported = format.ErrVersionUnsupported
	// ErrSerialize means that the state could not be turned into JSON. Nothing
	// was stored.
	ErrSerialize = engine.ErrSerialize
	// ErrTampered means that an undamaged save lacks the signature that
	// Config.Secret calls for.
	ErrTampered = format.ErrTampered
	// ErrDropped goes only to OnError: a save was loaded without the members that
	// [Loaded.Dropped] names.
	ErrDropped = engine.ErrDropped
	// ErrRolledBack goes only to OnError: ReadLatest loaded one slot, and a Read of
	// another would set [Loaded.Ahead].
	ErrRolledBack = engine.ErrRolledBack
)

// A Profile is one game's saves. It is safe for concurrent use.
type Profile[T any] struct {
	engine *engine.Engine
	codec  *codec[T]
}

// Write saves the state, durably, before it returns.
//
// A slot that the game never read can be written, unless what it holds is
// unreadable, damaged or too new, or was written by someone else since this
// profile was made. When writes to one slot overlap, the one called last wins.
func (p *Profile[T]) Write(slot string) error { return p.engine.Write(slot) }

// WriteThrottled is Write, unless the slot's last successful write was less
// than interval ago. A skipped call does not call Serialize or allocate.
func (p *Profile[T]) WriteThrottled(slot string, interval time.Duration) (written bool, err error) {
	return p.engine.WriteThrottled(slot, interval)
}

// WriteDeferred copies the state now, and encodes and stores it off the frame,
// within a second. The newest snapshot of a slot wins. Every other method first
// attempts what is pending, as does a page that is being hidden.
//
// A snapshot that fails goes to OnError, and is tried again, with growing
// pauses, until it is stored or superseded, or its slot is read or deleted.
// Call Close before exiting.
func (p *Profile[T]) WriteDeferred(slot string) error { return p.engine.WriteDeferred(slot) }

// Flush stores what is pending, and returns the error of each snapshot that
// still cannot be stored.
func (p *Profile[T]) Flush() error { return p.engine.Flush() }

// Close flushes. The profile still works afterwards, but stores deferred
// writes at once.
func (p *Profile[T]) Close() error { return p.engine.Close() }

// Replace is what "New game" calls: it saves the state over any guard, and
// keeps a copy of what was there. It fails if that cannot be read to be
// copied; Delete gives it up.
func (p *Profile[T]) Replace(slot string) error { return p.engine.Replace(slot) }

// Read loads a slot, migrates it if need be, and calls Deserialize. If the
// slot is damaged or has vanished, it loads the newest good backup, mends the
// slot and says Recovered. Any error but [ErrNotFound] guards the slot.
func (p *Profile[T]) Read(slot string) (Loaded, error) {
	return loaded(p.engine.Read(slot, p.codec.load))
}

// ReadLatest is what "Continue" calls: it reads the slot saved last, whatever
// the clock has done, and counts as reading every undamaged slot.
//
// It passes over damaged slots that have no newer backup, and names them in
// Skipped. It does not pass over a save that is too new, rejected or
// unreadable: it fails, and every slot that holds something is then guarded
// until a read, Replace or Delete succeeds.
func (p *Profile[T]) ReadLatest() (Loaded, error) { return loaded(p.engine.ReadLatest(p.codec.load)) }

// Peek decodes and migrates a slot. It does not call Deserialize, recover
// from damage or change a guard.
func (p *Profile[T]) Peek(slot string) (state T, err error) {
	err = p.engine.Peek(slot, p.codec.peek(&state))
	return state, err
}

// Exists reports whether a slot holds anything, damaged or not.
func (p *Profile[T]) Exists(slot string) (bool, error) { return p.engine.Exists(slot) }

// Delete removes a slot with all its backups, and reports whether it held
// anything. It leaves a small note, which tells other windows and devices.
func (p *Profile[T]) Delete(slot string) (bool, error) { return p.engine.Delete(slot) }

// List describes every slot, newest first and damaged ones last. It checks
// checksums and decodes no data. If some slots cannot be read, it returns an
// error and still lists them all.
func (p *Profile[T]) List() ([]Info, error) {
	found, err := p.engine.List()
	var list []Info
	for _, info := range found {
		list = append(list, infoOf(info))
	}
	return list, err
}

// Backups lists the earlier values of a slot, newest first.
func (p *Profile[T]) Backups(slot string) ([]Backup, error) {
	found, err := p.engine.Backups(slot)
	var list []Backup
	for _, b := range found {
		list = append(list, Backup{b.ID, b.Kept, infoOf(b)})
	}
	return list, err
}

// Restore stores one of a slot's backups as Import stores a code.
func (p *Profile[T]) Restore(slot, id string) error { return p.engine.Restore(slot, id, p.codec.check) }
