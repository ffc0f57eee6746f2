package storage_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

var diskFull = []error{syscall.Errno(39), syscall.Errno(112), syscall.Errno(1295)}

func TestTheDataFolderIsRoamingAppData(t *testing.T) {
	t.Setenv("LOCALAPPDATA", t.TempDir())
	roaming := testkit.Home(t)
	dir, _ := storage.New("cave").Directory()
	is.New(t).Equal(dir, filepath.Join(roaming, "savekit", "cave"))
}

// A reader, such as a virus scanner, makes Windows deny the rename.
func TestCaseADeniedRenameIsRetried(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		is := is.New(t)
		s := storage.InDirectory(dir)
		is.NoErr(s.Save("k", "old"))
		reader, err := os.Open(filepath.Join(dir, "k"))
		is.NoErr(err)

		testkit.Fails(t, s.Save("k", "new"), storage.ErrWrite)
		is.Equal(testkit.Contents(t, s), map[string]string{"k": "old"})
		is.Equal(namesIn(t, dir), []string{".lock", "k"})

		// The first three retries are over within 7 ms.
		time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
		is.NoErr(s.Save("k", "new"))
		is.Equal(testkit.Contents(t, s), map[string]string{"k": "new"})
	})
}
