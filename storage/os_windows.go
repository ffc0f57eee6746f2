package storage

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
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

// isUnsupported reports whether the file system has no such thing as a lock or a sync.
func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION)
}

// patiently repeats a step for about two seconds while a virus scanner, or any
// other reader, stands in its way.
func patiently(step func() error) error {
	deadline := time.Now().Add(2 * time.Second)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := step()
		held := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !held || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

func (osDisk) ReadFile(path string) (value []byte, err error) {
	err = patiently(func() error { value, err = os.ReadFile(path); return err })
	return value, err
}

func (osDisk) Create(path string) (file, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

func (d osDisk) Remove(path string) error {
	if d.quick {
		return os.Remove(path)
	}
	return patiently(func() error { return os.Remove(path) })
}

// moveFile is a variable so that a test can see its flags.
var moveFile = windows.MoveFileEx

// Rename returns once the new name is on the disk, which os.Rename does not.
func (d osDisk) Rename(from, to string) error {
	var flags uint32 = windows.MOVEFILE_REPLACE_EXISTING
	if !d.quick {
		flags |= windows.MOVEFILE_WRITE_THROUGH
	}
	source, sourceErr := windows.UTF16PtrFromString(from)
	target, targetErr := windows.UTF16PtrFromString(to)
	err := errors.Join(sourceErr, targetErr)
	if err == nil {
		err = patiently(func() error { return moveFile(source, target, flags) })
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// SyncDir does nothing: Windows cannot sync a folder.
func (osDisk) SyncDir(string) error { return nil }
