//go:build !js

package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
)

// checkFolder tells a folder that is not there yet from one that is out of
// reach, so that the second never looks empty.
func (f *files) checkFolder(dir string) error {
	info, err := f.disk.Stat(dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	if !isMissing(err) {
		return err
	}
	// Windows calls a junction irregular, and not a link.
	if info, err := f.disk.Lstat(dir); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		return fmt.Errorf("%s is a broken link", dir)
	}
	if parent := filepath.Dir(dir); parent != dir {
		return f.checkFolder(parent)
	}
	return fmt.Errorf("the drive %s is not connected", dir)
}

// makeFolder is os.MkdirAll, with each new folder made to outlast a power cut.
func (f *files) makeFolder(dir string) error {
	parent := filepath.Dir(dir)
	err := f.disk.Mkdir(dir)
	if isMissing(err) && parent != dir {
		if err = f.makeFolder(parent); err == nil {
			err = f.disk.Mkdir(dir)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.syncFolder(parent)
}

func (f *files) syncFolder(dir string) error { return unlessUnsupported(f.disk.SyncDir(dir)) }
