package storage_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"
	"golang.org/x/sys/windows"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

var (
	diskFull = []error{syscall.Errno(39), syscall.Errno(112), syscall.Errno(1295)}
	noLocks  = []error{windows.ERROR_NOT_SUPPORTED, windows.ERROR_INVALID_FUNCTION, windows.ERROR_CALL_NOT_IMPLEMENTED}
	noSyncs  = noLocks
)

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

func TestCaseAReaderHoldsTheFileDuringDelete(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		is := is.New(t)
		s := storage.InDirectory(dir)
		is.NoErr(s.Save("k", "v"))
		reader, err := os.Open(filepath.Join(dir, "k"))
		is.NoErr(err)

		start := time.Now()
		is.True(host.FeaturesOf(s.Backend()).Unsynced.Remove("k") != nil)
		is.Equal(time.Since(start), time.Duration(0)) // an old copy never holds up a save
		testkit.Fails(t, s.Remove("k"), storage.ErrWrite)
		is.Equal(testkit.Contents(t, s), map[string]string{"k": "v"})

		time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })
		is.NoErr(s.Remove("k"))
		is.Equal(len(testkit.Contents(t, s)), 0)
	})
}

func TestCaseAMissingDriveIsNotEmpty(t *testing.T) {
	drives, err := windows.GetLogicalDrives()
	is.New(t).NoErr(err)
	letter := 'Z'
	for drives&(1<<(letter-'A')) != 0 {
		letter--
	}
	s := storage.InDirectory(string(letter) + `:\games\saves`)
	outOfReach(t, s, "is not connected")
	testkit.Fails(t, s.Save("k", "v"), storage.ErrWrite)
}

func TestCaseARenameIsWrittenThrough(t *testing.T) {
	is := is.New(t)
	var writtenThrough []bool
	*storage.MoveFile = func(from, to *uint16, flags uint32) error {
		writtenThrough = append(writtenThrough, flags&windows.MOVEFILE_WRITE_THROUGH != 0)
		return windows.MoveFileEx(from, to, flags)
	}
	defer func() { *storage.MoveFile = windows.MoveFileEx }()

	s := storage.InDirectory(t.TempDir())
	is.NoErr(s.Save("k", "v"))
	is.NoErr(host.FeaturesOf(s.Backend()).Unsynced.Set("copy", []byte("v")))
	is.Equal(writtenThrough, []bool{true, false})
}

func TestAPathMayBeLongerThan260Characters(t *testing.T) {
	s, key := storage.InDirectory(filepath.Join(t.TempDir(), strings.Repeat("d", 150))), strings.Repeat("k", 128)
	is.New(t).NoErr(s.Save(key, "v"))
	is.New(t).Equal(testkit.Contents(t, s), map[string]string{key: "v"})
}
