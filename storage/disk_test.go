//go:build !js

package storage_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

// shakyDisk is a real folder whose every step can fail. In place of syncing,
// it tracks what a power cut would leave.
type shakyDisk struct {
	storage.OSDisk
	step func(name string) error

	dir            string
	names, durable map[string]*shakyFile
	unsynced       map[string]bool // Folders that hold a new folder.
}

type shakyFile struct {
	storage.File
	disk            *shakyDisk
	written, synced []byte
}

func newShakyDisk(t *testing.T, step func(string) error) *shakyDisk {
	dir := filepath.Join(t.TempDir(), "new", "game")
	return &shakyDisk{step: step, dir: dir, names: map[string]*shakyFile{}, unsynced: map[string]bool{}}
}

func (d *shakyDisk) store() *storage.Storage { return storage.OnDisk(d.dir, d) }

// survivors returns the folder as it is, with only synced names, and with new
// names whose data was never synced.
func (d *shakyDisk) survivors() []*storage.Storage {
	image := func(names map[string]*shakyFile, content func(*shakyFile) []byte) *storage.Storage {
		s := storage.InMemory()
		for path, f := range names {
			if len(d.unsynced) == 0 {
				_ = s.SaveBytes(filepath.Base(path), content(f)) // The temp file's name is no key.
			}
		}
		return s
	}
	written := func(f *shakyFile) []byte { return f.written }
	synced := func(f *shakyFile) []byte { return f.synced }
	return []*storage.Storage{image(d.names, written), image(d.durable, synced), image(d.names, synced)}
}

func attempt[T any](d *shakyDisk, name string, do func(string) (T, error), path string) (result T, err error) {
	if err := d.step(name); err != nil {
		return result, err
	}
	return do(path)
}

func (d *shakyDisk) Lstat(p string) (fs.FileInfo, error) {
	return attempt(d, "stat", d.OSDisk.Lstat, p)
}
func (d *shakyDisk) ReadFile(p string) ([]byte, error) {
	return attempt(d, "read", d.OSDisk.ReadFile, p)
}
func (d *shakyDisk) ReadDir(p string) ([]fs.DirEntry, error) {
	return attempt(d, "list", d.OSDisk.ReadDir, p)
}
func (d *shakyDisk) Lock(p string) (func(), error) { return attempt(d, "lock", d.OSDisk.Lock, p) }

// change makes a real change, and then the same one in the model.
func (d *shakyDisk) change(name string, real func() error, model func()) error {
	err := d.step(name)
	if err == nil {
		err = real()
	}
	if err == nil {
		model()
	}
	return err
}

func nothing() error { return nil }

func (d *shakyDisk) Mkdir(dir string) error {
	return d.change("mkdir", func() error { return d.OSDisk.Mkdir(dir) }, func() { d.unsynced[filepath.Dir(dir)] = true })
}

func (d *shakyDisk) Create(path string) (storage.File, error) {
	f := &shakyFile{disk: d}
	return f, d.change("create", func() (err error) { f.File, err = d.OSDisk.Create(path); return err }, func() { d.names[path] = f })
}

func (d *shakyDisk) Rename(from, to string) error {
	return d.change("rename", func() error { return d.OSDisk.Rename(from, to) }, func() { d.names[to] = d.names[from]; delete(d.names, from) })
}

func (d *shakyDisk) Remove(path string) error {
	return d.change("remove", func() error { return d.OSDisk.Remove(path) }, func() { delete(d.names, path) })
}

func (d *shakyDisk) SyncDir(dir string) error {
	return d.change("sync folder", nothing, func() {
		if delete(d.unsynced, dir); dir == d.dir {
			d.durable = maps.Clone(d.names)
		}
	})
}

func (f *shakyFile) Write(data []byte) (int, error) {
	err := f.disk.step("write")
	if err != nil {
		data = data[:len(data)/2]
	}
	n, realErr := f.File.Write(data)
	f.written = append(f.written, data...)
	return n, errors.Join(err, realErr)
}

func (f *shakyFile) Sync() error {
	return f.disk.change("sync", nothing, func() { f.synced = f.written })
}

func (f *shakyFile) Close() error { return errors.Join(f.disk.step("close"), f.File.Close()) }

func TestSweepEveryDiskStep(t *testing.T) {
	testkit.Sweep(t, func(t *testing.T, step func() error) (*storage.Storage, func() []*storage.Storage, func()) {
		d := newShakyDisk(t, func(string) error { return step() })
		return d.store(), d.survivors, func() {
			for _, f := range d.names {
				f.synced = f.written
			}
			d.durable = maps.Clone(d.names)
		}
	})
}

func TestAFirstSaveOutlastsAPowerCut(t *testing.T) {
	d := newShakyDisk(t, func(string) error { return nil })
	is.New(t).NoErr(d.store().Save("k", "v"))
	for _, s := range d.survivors() {
		is.New(t).Equal(testkit.Contents(t, s), map[string]string{"k": "v"})
	}
}

func TestCaseTheDiskFillsDuringFiveSaves(t *testing.T) {
	is := is.New(t)
	for _, full := range diskFull {
		var failing string
		d := newShakyDisk(t, func(step string) error {
			if step == failing {
				return &os.PathError{Op: step, Err: full}
			}
			return nil
		})
		g := testkit.Start(t, d.store()).Saves("a", 1)
		before := testkit.Contents(t, d.store())["cave.a.save"]
		for _, failing = range []string{"create", "write", "sync", "close", "rename"} {
			testkit.Fails(t, g.At(2).Write("a"), storage.ErrQuota)
			is.Equal(testkit.Contents(t, d.store())["cave.a.save"], before)
			is.Equal(namesIn(t, d.dir), []string{".lock", "cave.a.save"})
		}
	}
}
