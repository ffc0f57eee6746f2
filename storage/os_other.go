//go:build !js && !windows

package storage

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// dataFolder gives the answer of github.com/adrg/xdg, but reads the environment
// itself. That package keeps its answer in variables which the game may set,
// and refreshing them would undo that.
func dataFolder() (string, error) {
	// On Android, os.UserHomeDir would make up a folder that an app cannot write to.
	home, data := os.Getenv("HOME"), os.Getenv("XDG_DATA_HOME")
	if filepath.IsAbs(data) {
		return data, nil
	}
	if home == "" {
		return "", errors.New("$HOME is not set, as in an Android app: pass a folder to storage.InDirectory")
	}
	for _, shorthand := range []string{"~", "$HOME"} {
		if rest, ok := strings.CutPrefix(data, shorthand); ok {
			return filepath.Join(home, rest), nil
		}
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "ios" {
		return filepath.Join(home, "Library", "Application Support"), nil
	}
	return filepath.Join(home, ".local", "share"), nil
}

func isFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func isMissing(err error) bool { return errors.Is(err, syscall.ENOENT) }

// isUnsupported reports whether the file system has no such thing as a lock or a sync.
func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) ||
		errors.Is(err, syscall.ENOTTY) || errors.Is(err, syscall.EINVAL)
}

func (osDisk) ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }
func (osDisk) Rename(from, to string) error         { return os.Rename(from, to) }
func (osDisk) Remove(path string) error             { return os.Remove(path) }

func (osDisk) Create(path string) (file, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return osFile{f}, err
}

func (osDisk) SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(osFile{f}.Sync(), f.Close())
}

type osFile struct{ *os.File }

// Sync settles for a plain fsync where macOS refuses the full one that Go asks for.
func (f osFile) Sync() error {
	err := f.File.Sync()
	if isUnsupported(err) {
		return os.NewSyscallError("fsync", syscall.Fsync(int(f.Fd())))
	}
	return err
}
