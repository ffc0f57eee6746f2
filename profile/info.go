package profile

import (
	"time"

	"github.com/savekit/savekit/internal/engine"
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
	// Thumbnail is what Config.Thumbnail returned.
	Thumbnail []byte
	// Damaged means that the stored value is bad, or could not be read.
	Damaged bool
	// Err says why only Name and SizeBytes are known: the save is Damaged, is in
	// the format of a newer savekit, or is still loading from a browser's IndexedDB.
	Err error
}

// Loaded describes a successful read.
type Loaded struct {
	// Slot is the slot that was loaded.
	Slot string
	// Recovered means that the slot was damaged or had vanished, and its newest
	// backup was loaded. That is the last save, unless its copy was lost too.
	Recovered bool
	// Ahead is set if something outside the game, such as a cloud sync, has put
	// an older save or a shorter run in the slot. That is what was loaded. Ahead
	// is the ID of the save that this device had before: offer to Restore it.
	Ahead string
	// Skipped names the damaged slots that ReadLatest passed over.
	Skipped []string
	// Dropped names the members of the save that T has no place for. The save
	// that holds them is kept as a backup.
	Dropped []string
	// Info describes the save that was loaded, before any migration.
	Info Info
}

// A Backup is an earlier value of a slot.
type Backup struct {
	// ID names this content for Restore. It never comes to mean other content.
	ID string
	// Kept is set for a save that no later one continues, such as what Replace
	// overwrote, and for damage. These do not expire with age.
	Kept bool
	Info
}

func infoOf(i engine.Info) Info {
	info := Info{Name: i.Name, Version: i.Version, SizeBytes: i.SizeBytes, Summary: i.Summary, Damaged: i.Damaged, Err: i.Err}
	if i.Err == nil {
		info.Timestamp, info.Thumbnail = time.UnixMilli(i.Timestamp), i.Thumbnail.Picture()
	}
	return info
}

func loaded(l engine.Loaded, err error) (Loaded, error) {
	if err != nil {
		return Loaded{}, err
	}
	return Loaded{l.Slot, l.Recovered, l.Ahead, l.Skipped, l.Dropped, infoOf(l.Info)}, nil
}
