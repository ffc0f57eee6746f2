//go:build !js

package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// disk is each step that files takes, so that tests can fail any one of them
// and can model a power cut.
type disk interface {
	Stat(path string) (fs.FileInfo, error)
	Lstat(path string) (fs.FileInfo, error)
	ReadFile(path string) ([]byte, error)
	ReadDir(dir string) ([]fs.DirEntry, error)
	Mkdir(dir string) error
	Create(path string) (file, error)
	Rename(from, to string) error
	Remove(path string) error
	SyncDir(dir string) error
	Lock(path string) (unlock func(), err error)
}

type file interface {
	io.WriteCloser
	Sync() error
}

// unsyncedDisk leaves it to the system to write changes out in its own time.
type unsyncedDisk struct{ disk }

func (unsyncedDisk) SyncDir(string) error { return nil }

func (d unsyncedDisk) Create(path string) (file, error) {
	f, err := d.disk.Create(path)
	return unsyncedFile{f}, err
}

type unsyncedFile struct{ file }

func (unsyncedFile) Sync() error { return nil }

// osDisk is the real disk.
type osDisk struct {
	// quick is set for changes that are not worth waiting for. On Windows a
	// rename is then not written through, and a removal is tried only once.
	quick bool
}

func (osDisk) Stat(path string) (fs.FileInfo, error)     { return os.Stat(path) }
func (osDisk) Lstat(path string) (fs.FileInfo, error)    { return os.Lstat(path) }
func (osDisk) ReadDir(dir string) ([]fs.DirEntry, error) { return os.ReadDir(dir) }
func (osDisk) Mkdir(dir string) error                    { return os.Mkdir(dir, 0o700) }

const lockWait = 5 * time.Second

func (osDisk) Lock(path string) (func(), error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another program has held %s for over %v", path, lockWait)
	case err != nil:
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
