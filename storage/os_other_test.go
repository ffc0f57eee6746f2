//go:build !js && !windows

package storage_test

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

var diskFull = []error{syscall.ENOSPC, syscall.EDQUOT}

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
