//go:build !js

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

const fixtures = "../../profile/testdata/format1/"

func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile(fixtures + name)
	is.New(t).NoErr(err)
	return string(text)
}

// expect runs the command, checks its exit code and words, and returns its standard output.
func expect(t *testing.T, stdin string, args []string, exitCode int, words ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(args, strings.NewReader(stdin), &stdout, &stderr)
	all := stdout.String() + stderr.String()
	for _, word := range words {
		if got != exitCode || !strings.Contains(all, word) {
			t.Fatalf("%.80q exited with %d, want %d and %q:\n%s", args, got, exitCode, word, all)
		}
	}
	return stdout.String()
}

func TestShowReadsEveryForm(t *testing.T) {
	sound := []string{"sound:     yes", `game:      "cave"`, "\n  \"level\": 7,\n"}
	expect(t, "", []string{"show", fixtures + "cave.plain.save"}, 0, append(sound, `"level":"7"`)...)
	expect(t, fixture(t, "cave.compressed.save"), []string{"show", "-"}, 0, append(sound, "form:      compressed")...)
	expect(t, "", []string{"show", fixture(t, "cave.compressed.save")}, 0, sound...)
	expect(t, "", []string{"show", fixture(t, "code.txt")}, 0, sound...)
	expect(t, "", []string{"show", fixtures + "code.txt"}, 0, sound...)

	var r report
	out := expect(t, "", []string{"show", fixtures + "cave.plain.save", "--json"}, 0, `"sound": true`)
	is.New(t).NoErr(json.Unmarshal([]byte(out), &r))
	is.New(t).Equal(r.Header.Slot, "plain")
}

func TestShowChecksASignatureOnlyIfAsked(t *testing.T) {
	file := fixtures + "cave.signed.save"
	expect(t, "", []string{"show", file}, 0, "signature: not checked")
	expect(t, "", []string{"show", "--secret", "open sesame", file}, 0, "signature: right")
	expect(t, "", []string{"show", "--secret", "guess", file}, 1, "signature: wrong", `"level": 7`)
}

func TestShowNamesTheDamage(t *testing.T) {
	save, code := fixture(t, "cave.plain.save"), fixture(t, "code.txt")
	for input, words := range map[string]string{
		"":                                   "it is empty",
		"\x00\x00":                           "only NUL bytes",
		save[:50]:                            "cut short",
		strings.Replace(save, ":7", ":8", 1): "checksum does not match",
		code[:50]:                            "code is cut short",
		`{"savekit":2}`:                      "format 2",
	} {
		expect(t, input, []string{"show", "-"}, 1, "sound:     no", words)
		expect(t, input, []string{"show", "--json", "-"}, 1, `"sound": false`, words)
	}
	is.New(t).Equal(expect(t, code, []string{"show", "--raw", "-"}, 0, "savekit"), save)
}

func TestShowDoesNotLetASaveDriveTheTerminal(t *testing.T) {
	expect(t, "{\"version\":1,\"timestamp\":1,\"data\":\"\u009B2J\u202E\"}", []string{"show", "-"}, 0, `"\u009b2J\u202e"`)
}

func TestListShowsTheFolderAndChangesNothing(t *testing.T) {
	is, home := is.New(t), testkit.Home(t)
	expect(t, "", []string{"list", "cave"}, 0, filepath.Join(home, "savekit", "cave"), "no saves")
	entries, err := os.ReadDir(home)
	is.True(err == nil && len(entries) == 0)

	store := storage.New("cave")
	testkit.Start(t, store).Saves("勇者", 1, 2)
	expect(t, "", []string{"list", "cave"}, 0, `"勇者"`, `"level":"2"`)
	is.NoErr(store.Save("cave.broken.save", ""))
	before := testkit.Contents(t, store)
	folder, _ := store.Directory()
	expect(t, "", []string{"list", "--json", "--dir", folder, "cave"}, 1, `"name": "勇者"`, `"problem": "not a save: it is empty"`)
	is.Equal(testkit.Contents(t, store), before)
}

func TestMistakes(t *testing.T) {
	expect(t, "", []string{"--help"}, 0, "Usage:")
	expect(t, "", []string{"show", "-h"}, 0, "Usage:")
	for _, args := range [][]string{nil, {"show"}, {"mend", "x"}, {"show", "a", "b"}, {"list", "--nope", "x"}} {
		expect(t, "", args, 2, "Usage:")
	}
	expect(t, "", []string{"show", "missing.save"}, 1, "missing.save")
	expect(t, "", []string{"list", "../x"}, 1, "invalid name")
}

func TestShowJudgesAFileAsTheGameWould(t *testing.T) {
	expect(t, fixture(t, "cave.plain.save")+"litter", []string{"show", "-"}, 1, "sound:     no")
}

func TestShowReadsACodeOfAllSlotsAndWritesAThumbnail(t *testing.T) {
	is, picture := is.New(t), "first"
	g := testkit.Start(t, storage.InMemory(), func(c *profile.Config[testkit.State]) { c.Thumbnail = func() []byte { return []byte(picture) } })
	g.Saves("a", 1)
	picture = "second"
	is.NoErr(g.At(2).Replace("b"))
	code, err := g.ExportAll()
	is.NoErr(err)
	expect(t, "", []string{"show", code}, 0, `slot:      "a"`, `slot:      "b"`, `"level": 2`, "thumbnail: 6 bytes")

	file := filepath.Join(t.TempDir(), "picture")
	for slot, want := range map[string]string{"": "second", "a": "first"} {
		expect(t, code, []string{"show", "--json", "--thumbnail", file, "--slot", slot, "-"}, 0, `"thumbnailBytes": 5`)
		written, err := os.ReadFile(file)
		is.True(err == nil && string(written) == want)
	}
	expect(t, expect(t, code, []string{"show", "--raw", "--slot", "a", "-"}, 0), []string{"export", "-"}, 0, "savekit1-")
	expect(t, code, []string{"show", "--raw", "--slot", "c", "-"}, 1, `no slot "c"`)
	expect(t, expect(t, code, []string{"show", "--raw", "-"}, 0), []string{"export", "-"}, 1, "--slot")
	expect(t, "", []string{"show", "--thumbnail", file, fixtures + "cave.plain.save"}, 1, "no thumbnail")
}

func TestListShowsHistoryAndStrayFiles(t *testing.T) {
	is, folder := is.New(t), t.TempDir()
	is.NoErr(testkit.Start(t, storage.InDirectory(folder)).Saves("Auto", 1, 2).At(3).Replace("Auto"))
	for name, text := range map[string]string{
		"cave.auto (Kim's conflicted copy).save": fixture(t, "cave.plain.save"), "cave.auto.sync-conflict-1.save": "", "steam_autocloud.vdf": "x",
		"cave.gone.deleted (conflicted copy).save": `{"savekit":1,"sequence":7,"version":0,"timestamp":7,"data":null}`,
	} {
		is.NoErr(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	out := expect(t, "", []string{"list", "--dir", folder, "cave"}, 0, ", kept", `"level":"1"`, "conflicted copy", `"level":"7"`, "sync-conflict", "it is empty")
	is.Equal(strings.Count(out, "\n"), 8)
}

func TestAMendedFileGoesBackAsACode(t *testing.T) {
	is := is.New(t)
	mended := func(name string) string {
		return strings.Replace(fixture(t, name), `"level":7`, "\"level\": 8", 1) + "\n"
	}
	imports := func(code, secret string, level int) {
		g := testkit.Start(t, storage.InMemory(), func(c *profile.Config[testkit.State]) { c.Secret = secret })
		is.NoErr(g.Import("a", code))
		g.Loads("a", level)
	}
	imports(expect(t, "", []string{"export", fixtures + "cave.compressed.save"}, 0, "savekit1-"), "open sesame", 7)
	imports(expect(t, mended("cave.plain.save"), []string{"export", "-"}, 0, "taken as edited"), "", 8)
	expect(t, mended("cave.signed.save"), []string{"export", "-"}, 1, "--secret")
	imports(expect(t, mended("cave.signed.save"), []string{"export", "--secret", "open sesame", "-"}, 0, "savekit1-"), "open sesame", 8)
	expect(t, "{", []string{"export", "-"}, 1, "not a save")
}

func TestShowKnowsTheNoteOfADeletion(t *testing.T) {
	store := storage.InMemory()
	g := testkit.Start(t, store)
	g.Saves("a", 1)
	_, err := g.Delete("a")
	is.New(t).NoErr(err)
	note := testkit.Contents(t, store)["cave.a.deleted.save"]
	expect(t, note, []string{"show", "--secret", "open sesame", "-"}, 0, "sound:     yes", "form:      the note of a deletion")
}
