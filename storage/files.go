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

// No key starts with a period, so this cannot be one.
const lockName = ".lock"

// files is the Backend that keeps one file per key in a folder.
type files struct {
	dir    string
	disk   disk
	quick  disk       // The same disk, for changes that need not outlast a power cut.
	writer sync.Mutex // Goroutines queue here; only processes poll the lock file.
	temps  *temps     // Guarded by writer.
}

func newFiles(dir string, durable, quick disk) *files {
	return &files{dir: dir, disk: durable, quick: unsyncedDisk{quick}, temps: &temps{own: map[string]string{}}}
}

func (f *files) Features() host.Features {
	return host.Features{Unsynced: &files{dir: f.dir, disk: f.quick, quick: f.quick, temps: f.temps}}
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

func (f *files) Set(key string, value []byte) error {
	own := f.path(key)
	path, _, err := f.resolve(own)
	if err != nil {
		return err
	}
	temp := filepath.Join(f.dir, tempName)
	if path != own {
		temp = path + tempName // A rename cannot cross drives.
	}
	temp = f.temps.claim(f.quick, temp)
	err = f.replace(path, temp, value)
	// With no locks, a program that starts to write takes this one's temp file for litter.
	for retries := 2; retries > 0 && f.temps.noLock && isMissing(err); retries-- {
		err = f.replace(path, temp, value)
	}
	if err == nil {
		err = f.syncFolder(filepath.Dir(path))
	}
	return classify(err)
}

func (f *files) replace(path, temp string, value []byte) error {
	out, err := f.disk.Create(temp)
	if err != nil {
		return err
	}
	if _, err = out.Write(value); err == nil {
		err = unlessUnsupported(out.Sync())
	}
	if err = errors.Join(err, out.Close()); err == nil {
		err = f.disk.Rename(temp, path)
	}
	if err != nil {
		_ = f.disk.Remove(temp) // If this fails too, the next write reuses the file.
	}
	return err
}

// unlessUnsupported lets a file system that cannot sync save as well as it can.
func unlessUnsupported(err error) error {
	if isUnsupported(err) {
		return nil
	}
	return err
}

func (f *files) Remove(key string) error {
	if err := f.disk.Remove(f.path(key)); err != nil && !isMissing(err) {
		return err
	}
	return f.syncFolder(f.dir)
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
	if f.temps.noLock = isUnsupported(err); f.temps.noLock {
		return f.writer.Unlock, nil // Each write is still atomic: see temps.
	}
	if err != nil {
		f.writer.Unlock()
		return nil, classify(err)
	}
	return func() { unlock(); f.writer.Unlock() }, nil
}

func classify(err error) error {
	if isFull(err) {
		return fmt.Errorf("%w: %w", ErrQuota, err)
	}
	return err
}
