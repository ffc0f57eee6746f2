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
	// Damaged means that the stored value is bad, or could not be read.
	Damaged bool
	// Err says why only Name and SizeBytes are known: the save is Damaged, or
	// is in the format of a newer savekit.
	Err error
}

// Loaded describes a successful read.
type Loaded struct {
	// Slot is the slot that was loaded.
	Slot string
	// Recovered means that the slot was damaged, and a backup was loaded in its
	// place. Tell the player: some progress may be gone.
	Recovered bool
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
	// Kept is set for what an unusual write overwrote, such as Replace.
	// Routine backups never push those out.
	Kept bool
	Info
}

func loaded(l engine.Loaded, err error) (Loaded, error) {
	return Loaded{Slot: l.Slot, Recovered: l.Recovered, Skipped: l.Skipped, Dropped: l.Dropped, Info: Info(l.Info)}, err
}
