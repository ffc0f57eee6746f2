//go:build !js && !windows

package storage

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/adrg/xdg"
)

// xdgMu guards the package variables that xdg.Reload rewrites.
var xdgMu sync.Mutex

func dataFolder() (string, error) {
	// With no home, xdg answers with a folder under / and no error.
	if _, err := os.UserHomeDir(); err != nil && !filepath.IsAbs(os.Getenv("XDG_DATA_HOME")) {
		return "", err
	}
	xdgMu.Lock()
	defer xdgMu.Unlock()
	xdg.Reload()
	return xdg.DataHome, nil
}

func isFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func isMissing(err error) bool { return errors.Is(err, syscall.ENOENT) }

func (osDisk) SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = errors.Join(f.Sync(), f.Close())
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // Some mounts cannot sync a folder.
	}
	return err
}
