package profile_test

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing"
)

// The files in testdata are what format 1 stored, under the keys that it gave
// them. Every later version must open them: never change or regenerate one.
//
//go:embed testdata/format1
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
