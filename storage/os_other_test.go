//go:build !js && !windows

package storage_test

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/adrg/xdg"
	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

var (
	diskFull = []error{syscall.ENOSPC, syscall.EDQUOT}
	noLocks  = []error{syscall.ENOSYS, syscall.ENOLCK, syscall.EOPNOTSUPP}
	noSyncs  = []error{syscall.ENOTTY, syscall.EINVAL, syscall.EOPNOTSUPP}
)

func TestTheDataFolderIsUnderHome(t *testing.T) {
	home := testkit.Home(t)
	t.Setenv("XDG_DATA_HOME", "")
	data := ".local/share"
	if runtime.GOOS == "darwin" {
		data = "Library/Application Support"
	}
	dir, _ := storage.New("cave").Directory()
	is.New(t).Equal(dir, filepath.Join(home, data, "savekit", "cave"))
}

// Saves that were put where xdg said must still be found.
func TestTheDataFolderIsTheOneThatXDGGives(t *testing.T) {
	t.Cleanup(xdg.Reload)
	home := testkit.Home(t)
	for _, data := range []string{"", home + "/data/", "relative", "~", "~/data", "$HOME/data"} {
		t.Setenv("XDG_DATA_HOME", data)
		xdg.Reload()
		dir, _ := storage.New("cave").Directory()
		is.New(t).Equal(dir, filepath.Join(xdg.DataHome, "savekit", "cave"))
	}
}

func TestCaseTheGameUsesXDGToo(t *testing.T) {
	t.Cleanup(xdg.Reload)
	is, home, mods := is.New(t), testkit.Home(t), t.TempDir()
	xdg.DataHome, xdg.ConfigHome = mods, mods
	dir, _ := storage.New("cave").Directory()
	is.Equal(dir, filepath.Join(home, "savekit", "cave"))
	is.True(xdg.DataHome == mods && xdg.ConfigHome == mods)
}

func TestCaseAnAndroidAppHasNoHome(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	allFail(t, storage.New("cave"), storage.ErrUnavailable, "pass a folder to storage.InDirectory")
}

func TestWithNoLocksLitterBesideALinkedSaveIsCleared(t *testing.T) {
	is := is.New(t)
	dir, synced := t.TempDir(), t.TempDir()
	for _, name := range []string{"k", "k.tmp~killed", "k.tmp-notes"} {
		is.NoErr(os.WriteFile(filepath.Join(synced, name), nil, 0o600))
	}
	is.NoErr(os.Symlink(filepath.Join(synced, "k"), filepath.Join(dir, "k")))
	is.NoErr(lockless(dir, nil).Save("k", "new"))
	is.Equal(namesIn(t, synced), []string{"k", "k.tmp-notes"})
}

func TestALinkedSaveStaysLinked(t *testing.T) {
	is := is.New(t)
	dir, synced := t.TempDir(), t.TempDir()
	s := storage.InDirectory(dir)
	is.NoErr(os.Symlink(filepath.Join(synced, "k"), filepath.Join(dir, "k")))

	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrRead, "broken link")
	testkit.Fails(t, s.Save("k", "new"), storage.ErrWrite, "broken link")

	is.NoErr(os.WriteFile(filepath.Join(synced, "k"), []byte("old"), 0o600))
	is.NoErr(s.Save("k", "new"))
	is.Equal(namesIn(t, synced), []string{"k"})
	is.Equal(testkit.Contents(t, storage.InDirectory(synced)), map[string]string{"k": "new"})
}

func TestAFolderLinkedToAnUnpluggedDriveIsNotEmpty(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "saves")
	is.New(t).NoErr(os.Symlink(dir+"-gone", dir))
	for _, s := range []*storage.Storage{storage.InDirectory(dir), storage.InDirectory(filepath.Join(dir, "cave"))} {
		_, _, err := s.Load("k")
		testkit.Fails(t, err, storage.ErrRead, "broken link")
		testkit.Fails(t, testkit.Err(s.Keys()), storage.ErrRead)
	}
}
