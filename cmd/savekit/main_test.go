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
