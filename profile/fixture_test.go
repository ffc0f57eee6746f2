package profile_test

import (
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// The files in testdata are what format 1 stored, under the keys that it gave
// them. Every later version must open them: never change or regenerate one.
//
//go:embed testdata/format1*
var fixtures embed.FS

var fixtureState = state{Level: 7, Note: "勇者 🐉 <Zoë> \"quoted\"\n"}

func TestFormat1Opens(t *testing.T) {
	is, store := setUp(t)
	files, err := fs.Glob(fixtures, "testdata/format1/*")
	is.NoErr(err)
	for _, file := range files {
		text, err := fixtures.ReadFile(file)
		is.NoErr(err)
		is.NoErr(store.SaveBytes(path.Base(file), text))
	}
	holds := func(slot, key string, repeats int) {
		t.Helper()
		g := start(t, store, secret(key))
		info := g.Loads(slot, fixtureState.Level).Info
		is.Equal(g.State.Note, strings.Repeat(fixtureState.Note, repeats))
		is.True(info.Summary["level"] == "7" && info.Version == 1 && info.Timestamp.Year() == 2027)
	}
	holds("plain", "", 1)
	holds("signed", "open sesame", 1)
	holds("compressed", "open sesame", 100)
	holds("勇者", "", 1)
	holds(strings.Repeat("長", 200), "", 1)

	g := start(t, store, migrating)
	is.Equal(g.BackedUp("plain"), []int{6, 5, 4})
	adopts(t, g, "deleted", false)
	for file, key := range map[string]string{"code.txt": "", "signed-code.txt": "open sesame"} {
		code, _, err := store.Load(file)
		is.NoErr(err)
		is.NoErr(start(t, store, secret(key)).Import("imported", code))
		holds("imported", key, 1)
	}
}

// format1Store returns a whole folder, or in a browser a whole localStorage, as
// the first release left it.
func format1Store(t *testing.T) *storage.Storage {
	is, store := setUp(t)
	folder, isFolder := store.Directory()
	text, err := fixtures.ReadFile(map[bool]string{true: "testdata/format1-folder.json", false: "testdata/format1-localstorage.json"}[isFolder])
	is.NoErr(err)
	var values map[string]string
	is.NoErr(json.Unmarshal(text, &values))
	for name, value := range values {
		if isFolder {
			is.NoErr(os.WriteFile(filepath.Join(folder, name), []byte(value), 0o600))
		} else {
			is.NoErr(store.Save(name, value))
		}
	}
	return store
}

var format1Slots = []string{strings.Repeat("長", 100), strings.Repeat("Long", 12), "Before the Dragon"}

func opensWhole(t *testing.T, store *storage.Storage) {
	t.Helper()
	is, g := is.New(t), start(t, store, secret("open sesame"))
	is.Equal(len(names(t, g)), 6)
	for range 2 { // Before a read has moved the copies, and after.
		is.Equal(g.BackedUp("auto"), []int{7, 5, 4, 3, 2, 1, -1})
		is.Equal(kept(t, g, "auto"), []int{4, 3, 2, 1, -1})
		is.Equal(g.Loads("auto", 9).Ahead, "")
		is.Equal(g.State.Note, strings.Repeat(fixtureState.Note, 70))
		for _, name := range format1Slots {
			is.Equal(g.BackedUp(name), []int{1})
			g.Loads(name, 3)
		}
	}
	g.Loads("ruined", 1)
	g.Loads("adopted", 1)
	adopts(t, g, "deleted", false)
	is.Equal(len(saveKeys(t, store)), 6) // A sync tool no longer carries any copy.
}

func TestAWholeFormat1StoreOpensWithItsBackups(t *testing.T) {
	store := format1Store(t)
	opensWhole(t, store)
	is, g := is.New(t), start(t, store, secret("open sesame"))
	backups, err := g.Backups("auto")
	is.NoErr(err)
	for _, i := range []int{1, 0, 2, 3, 4, 5} {
		is.NoErr(g.Restore("auto", backups[i].ID))
		g.Loads("auto", []int{7, 5, 4, 3, 2, 1}[i])
	}

	for range 20 { // A run whose length was never counted outlasts new games.
		is.NoErr(g.At(0).Replace(format1Slots[0]))
	}
	is.Equal(kept(t, g, format1Slots[0])[11], 3)
}

func TestAFormat1StoreOutlastsACrashAtAnyStepOfItsMove(t *testing.T) {
	original := testkit.Contents(t, format1Store(t))
	for crashAt, crashed := 1, true; crashed; crashAt++ {
		store, steps := storage.InMemory(), 0
		for key, value := range original {
			is.New(t).NoErr(store.Save(key, value))
		}
		g := start(t, storagetest.Faulty(store, func(op storagetest.Op, _ string) error {
			if op == storagetest.Set || op == storagetest.Remove {
				steps++
			}
			return map[bool]error{true: errInjected}[steps >= crashAt]
		}), secret("open sesame"))
		g.Loads("auto", 9)
		crashed = steps >= crashAt
		opensWhole(t, store)
	}
}
