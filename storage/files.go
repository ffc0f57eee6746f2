//go:build !js

package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/savekit/savekit/internal/host"
)

// No key starts with a period, so neither name can be one.
const (
	lockName = ".lock"
	// Writers hold the lock, so one name serves them all, and any number of
	// killed programs leave one stray file at most.
	tempName = ".tmp"
)

// files is the Backend that keeps one file per key in a folder.
type files struct {
	dir    string
	disk   disk
	writer sync.Mutex // Goroutines queue here; only processes poll the lock file.
}

func (f *files) Features() host.Features {
	return host.Features{Unsynced: &files{dir: f.dir, disk: unsyncedDisk{f.disk}}}
}

func (f *files) path(key string) string { return filepath.Join(f.dir, fileName(key)) }

// resolve follows a link, as players make into a synced folder. info is nil if
// there is nothing at path. A link to nowhere is an error: its drive may only
// be unplugged.
func (f *files) resolve(path string) (target string, info fs.FileInfo, err error) {
	info, err = f.disk.Lstat(path)
	if isMissing(err) {
		return path, nil, nil
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return "", nil, fmt.Errorf("%s is a broken link: %w", path, err)
		}
		return f.resolve(target)
	}
	return path, info, err
}

func (f *files) Get(key string, limit int) ([]byte, bool, error) {
	path, info, err := f.resolve(f.path(key))
	switch {
	case err != nil:
		return nil, false, err
	case info == nil:
		return nil, false, f.checkFolder(f.dir)
	// Windows calls a cloud drive's placeholder irregular, yet reads it.
	case info.Mode().Type()&^fs.ModeIrregular != 0:
		return nil, false, fmt.Errorf("%s is not a file", path)
	case info.Size() > int64(limit):
		return nil, false, oversized(info.Size(), limit)
	}
	value, err := f.disk.ReadFile(path)
	if isMissing(err) {
		return nil, false, nil
	}
	return value, err == nil, err
}

// checkFolder tells a folder that is not there yet from one that is out of
// reach, so that the second never looks empty.
func (f *files) checkFolder(dir string) error {
	_, info, err := f.resolve(dir)
	if parent := filepath.Dir(dir); err == nil && info == nil && parent != dir {
		return f.checkFolder(parent)
	}
	if info != nil && info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	return err
}

func (f *files) Set(key string, value []byte) error {
	path, _, err := f.resolve(f.path(key))
	if err != nil {
		return err
	}
	temp := filepath.Join(f.dir, tempName)
	if path != f.path(key) {
		temp = path + tempName // A rename cannot cross drives.
	}
	if err = f.writeFile(temp, value); err == nil {
		err = f.disk.Rename(temp, path)
	}
	if err != nil {
		_ = f.disk.Remove(temp) // If this fails too, the next write reuses the file.
		return classify(err)
	}
	return classify(f.disk.SyncDir(filepath.Dir(path)))
}

func (f *files) writeFile(path string, value []byte) error {
	out, err := f.disk.Create(path)
	if err != nil {
		return err
	}
	if _, err = out.Write(value); err == nil {
		err = out.Sync()
	}
	return errors.Join(err, out.Close())
}

func (f *files) Remove(key string) error {
	if err := f.disk.Remove(f.path(key)); err != nil && !isMissing(err) {
		return err
	}
	return f.disk.SyncDir(f.dir)
}

func (f *files) Keys() ([]string, error) {
	entries, err := f.disk.ReadDir(f.dir)
	if isMissing(err) {
		return nil, f.checkFolder(f.dir)
	}
	var keys []string
	for _, entry := range entries {
		if key, ok := keyOfFile(entry.Name()); ok && !entry.IsDir() {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func (f *files) Lock() (func(), error) {
	f.writer.Lock()
	path := filepath.Join(f.dir, lockName)
	unlock, err := f.disk.Lock(path)
	if isMissing(err) {
		if err = f.makeFolder(f.dir); err == nil {
			unlock, err = f.disk.Lock(path)
		}
	}
	if err != nil {
		f.writer.Unlock()
		return nil, classify(err)
	}
	return func() { unlock(); f.writer.Unlock() }, nil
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
	return f.disk.SyncDir(parent)
}

func classify(err error) error {
	if isFull(err) {
		return fmt.Errorf("%w: %w", ErrQuota, err)
	}
	return err
}
