//go:build !js

package storage

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
)

// Writers that hold the lock share this name, so any number of killed programs
// leave one stray file at most. No key starts with a period.
const tempName = ".tmp"

// temps names the files that values are written to before they are renamed
// into place. Where the file system has no locks, two programs that shared one
// would mix their bytes in it, so there each store has its own.
type temps struct {
	noLock bool              // The current writer could not take the lock.
	own    map[string]string // This store's paths, by the shared path that each stands in for.
}

// claim returns the path to use in place of the shared one. When it makes up a
// path it removes all the others, so that killed programs leave no more stray
// files than were writing at one time. A program that is still running loses
// nothing by that: its rename fails, and it writes again.
func (t *temps) claim(d disk, shared string) string {
	if !t.noLock {
		return shared
	}
	if t.own[shared] == "" {
		prefix := shared + "~" // No key has a tilde.
		dir, namePrefix := filepath.Split(prefix)
		entries, _ := d.ReadDir(dir) // Litter is no reason to fail a write.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), namePrefix) {
				_ = d.Remove(dir + entry.Name())
			}
		}
		t.own[shared] = prefix + strconv.FormatUint(rand.Uint64(), 36)
	}
	return t.own[shared]
}
