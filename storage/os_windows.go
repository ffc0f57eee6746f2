package storage

import (
	"errors"
	"os"
	"syscall"
)

// dataFolder is the roaming AppData; xdg would give the local one.
func dataFolder() (string, error) { return os.UserConfigDir() }

func isFull(err error) bool {
	const handleDiskFull, diskFull, diskQuotaExceeded = 39, 112, 1295
	code, _ := errors.AsType[syscall.Errno](err)
	return code == handleDiskFull || code == diskFull || code == diskQuotaExceeded
}

// isMissing is narrower than fs.ErrNotExist, which also matches a network
// path that cannot be reached.
func isMissing(err error) bool {
	return errors.Is(err, syscall.ERROR_FILE_NOT_FOUND) || errors.Is(err, syscall.ERROR_PATH_NOT_FOUND)
}

// SyncDir does nothing: Windows cannot sync a folder.
func (osDisk) SyncDir(string) error { return nil }
