//go:build !js

package storage_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

func namesIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	is.New(t).NoErr(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAnOrdinaryKeyIsItsOwnFileInTheDataFolder(t *testing.T) {
	is := is.New(t)
	dir := filepath.Join(testkit.Home(t), "joy-games", "cave")
	s := storage.New("cave", storage.WithNamespace("joy-games"))
	_, found, err := s.Load("progress.v1")
	is.True(!found && err == nil)
	is.Equal(len(namesIn(t, filepath.Dir(filepath.Dir(dir)))), 0) // reading creates nothing

	is.NoErr(s.Save("progress.v1", "text"))
	text, err := os.ReadFile(filepath.Join(dir, "progress.v1"))
	is.NoErr(err)
	is.Equal(string(text), "text")
	is.Equal(namesIn(t, dir), []string{".lock", "progress.v1"})
}

func TestNoHomeIsUnavailable(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "APPDATA"} {
		t.Setenv(name, "")
	}
	allFail(t, storage.New("cave"), storage.ErrUnavailable, map[bool]string{false: "HOME", true: "AppData"}[runtime.GOOS == "windows"])
}

func TestAwkwardKeysKeepTheirEnding(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	for _, key := range []string{"Hero.save", "con.save", "x."} {
		is.NoErr(storage.InDirectory(dir).Save(key, ""))
	}
	is.Equal(namesIn(t, dir), []string{".lock", "0+con.save", "0+x.+", "1+hero.save"})
}

func TestForeignFilesAreNotKeys(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	for _, name := range []string{".DS_Store", "a (copy).save", "Upper", "zz+x", "0+plain", "-1+x", "1+1"} {
		is.NoErr(os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	is.NoErr(os.Mkdir(filepath.Join(dir, "folder"), 0o700))
	is.Equal(len(testkit.Contents(t, storage.InDirectory(dir))), 0)
}

func TestWhatCannotBeReadIsNotMissing(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	is.NoErr(os.Mkdir(filepath.Join(dir, "folder"), 0o700))
	is.NoErr(os.WriteFile(filepath.Join(dir, "binary"), []byte{0xFF}, 0o600))
	_, _, err := storage.InDirectory(dir).Load("folder")
	testkit.Fails(t, err, storage.ErrRead, "not a file")
	_, _, err = storage.InDirectory(dir).Load("binary")
	testkit.Fails(t, err, storage.ErrDamaged)
	_, _, err = storage.InDirectory(filepath.Join(dir, "binary")).Load("k")
	testkit.Fails(t, err, storage.ErrRead)
}

func TestAHeldLockIsWaitedForABoundedTime(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		err := storage.InDirectory(dir).Transact(func(*storage.Storage) error {
			return storage.InDirectory(dir).Save("k", "v")
		})
		testkit.Fails(t, err, storage.ErrWrite, "another program has held")
		is.New(t).NoErr(storage.InDirectory(dir).Save("k", "v"))
	})
}
