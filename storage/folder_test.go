//go:build !js

package storage_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

func (d *shakyDisk) Stat(p string) (fs.FileInfo, error) { return attempt(d, "stat", d.OSDisk.Stat, p) }

// junctionDisk shows a path with nothing at it as Windows shows a junction
// whose target is gone. Wine cannot make one.
type junctionDisk struct {
	storage.OSDisk
	junction string
}

func (d junctionDisk) Lstat(path string) (fs.FileInfo, error) {
	if path == d.junction {
		return fstest.MapFS{"junction": {Mode: fs.ModeIrregular}}.Stat("junction")
	}
	return d.OSDisk.Lstat(path)
}

func outOfReach(t *testing.T, s *storage.Storage, words string) {
	t.Helper()
	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrRead, words)
	testkit.Fails(t, testkit.Err(s.Keys()), storage.ErrRead, words)
	testkit.Fails(t, testkit.Err(testkit.Start(t, s).ReadLatest()), storage.ErrRead, words)
}

func TestCaseABrokenJunctionIsNotEmpty(t *testing.T) {
	d := junctionDisk{junction: filepath.Join(t.TempDir(), "saves")}
	outOfReach(t, storage.OnDisk(d.junction, d), "broken link")
	outOfReach(t, storage.OnDisk(filepath.Join(d.junction, "cave"), d), "broken link")
}

func TestCaseTheFolderOfAKeyWithCapitalsIsAsTheDocsSay(t *testing.T) {
	is, home := is.New(t), testkit.Home(t)
	page, err := os.ReadFile("../docs/shipping.md")
	is.NoErr(err)
	rows := regexp.MustCompile("(?m)^\\| `(.+)` \\| `(savekit/.+)` \\|").FindAllStringSubmatch(string(page), -1)
	is.True(len(rows) >= 2)
	for _, row := range rows {
		key, folder := row[1], row[2]
		testkit.Start(t, nil, func(c *profile.Config[testkit.State]) { c.Key = key }).Saves("a", 1, 2)
		synced, err := filepath.Glob(filepath.Join(home, folder, "*.save"))
		is.NoErr(err)
		is.True(len(synced) > 0)
	}
}
