package profile_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

var someTime = time.UnixMilli(1600000000000)

// editors rewrite a file as real tools do.
var editors = map[string]func(string) string{
	"BOM and final newline": func(s string) string { return "\uFEFF" + s + "\r\n" },
	"indented with CRLF": func(s string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(s), "", "\t")
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	},
	"ASCII escapes": func(s string) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune(s)) {
			if unit < 128 {
				out = append(out, byte(unit))
			} else {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
		return string(out)
	},
	"UTF-16": func(s string) string {
		out, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+s)))
		return string(out)
	},
}

func TestAnImportIsTheLatestSaveAndNoAutosaveUndoesIt(t *testing.T) {
	is, store := setUp(t)
	code, err := start(t, storage.InMemory()).Saves("theirs", 1).Export("theirs")
	is.NoErr(err)
	g := start(t, store, version(2), migrating).Saves("a", 5)
	put(t, store, "future", `{"version":2,"timestamp":9e12,"data":{}}`)

	is.NoErr(g.At(6).WriteDeferred("a"))
	is.NoErr(g.Import("a", code))
	guarded(t, g.Write("a"), slot.Conflict)
	is.Equal(g.BackedUp("a")[0], 6)
	loaded, err := g.ReadLatest()
	is.NoErr(err)
	is.True(loaded.Slot == "a" && g.State.Level == 101 && loaded.Info.Summary["level"] == "1")
	is.NoErr(g.Saves("a", 7).Close())
}

func TestImportChecksEverythingFirst(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("a", 1)
	before := testkit.Contents(t, store)
	forged := func(h format.Header, data string) string {
		h.Game, h.Version = "cave", 1
		return format.Export(format.Encode(h, []byte(data), "", false))
	}
	for pasted, want := range map[string]error{
		"":                                      profile.ErrParse,
		"hello":                                 profile.ErrParse,
		`{"version":1,`:                         profile.ErrParse,
		`{"version":1,"timestamp":1,"data":[]}`: profile.ErrCorrupt,
		`{"version":2,"timestamp":1,"data":{}}`: profile.ErrVersionUnsupported,
		`{"version":0,"timestamp":1,"data":{}}`: profile.ErrVersionUnsupported,
		"savekit2-AAAA-end":                     profile.ErrVersionUnsupported,
		forged(format.Header{}, `{},"more":1`):  profile.ErrParse,
		forged(format.Header{}, `{"x":`+strings.Repeat("[", 9000)+strings.Repeat("]", 9000)+`}`): storage.ErrTooLarge,
		forged(format.Header{Summary: map[string]string{"": strings.Repeat("x", 3000)}}, `{}`):   storage.ErrTooLarge,
	} {
		fails(t, g.Import("a", pasted), want)
	}
	is.Equal(testkit.Contents(t, store), before)
}

func TestADamagedSlotCanBeSentIn(t *testing.T) {
	is, store := setUp(t)
	for _, damage := range []string{"", "half a sa"} {
		put(t, store, "a", damage)
		g := start(t, store)
		code, err := g.Export("a")
		is.NoErr(err)
		sent, err := format.Import([]byte(code))
		is.NoErr(err)
		is.Equal(string(sent), damage)
		fails(t, g.Import("b", code), profile.ErrParse)
		fails(t, errOf(g.Export("b")), profile.ErrNotFound)
	}
}

func adopts(t *testing.T, g *testkit.Game, name string, want bool) {
	t.Helper()
	if adopted, err := g.Adopt(name, json.RawMessage(` {"level": 1} `), 0, someTime); adopted != want || err != nil {
		t.Fatalf("Adopt gave %v, %v; want %v", adopted, err, want)
	}
}

func TestAdoptFillsAnEmptySlotOnce(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, migrating, secret("s")).Saves("taken", 5)
	adopts(t, g, "a", true)
	adopts(t, g, "a", false)
	adopts(t, g, "taken", false)
	is.Equal(names(t, g), []string{"taken", "a"})
	is.True(g.Loads("a", 101).Info.Timestamp.Equal(someTime))
	g.Loads("taken", 5)

	is.NoErr(errors.Join(errOf(g.Delete("a")), errOf(g.Delete("taken"))))
	store, b := breakable(store)
	g = start(t, store)
	b.set(storagetest.Get, "adopted", errInjected)
	fails(t, errOf(g.Adopt("a", json.RawMessage(`{}`), 1, someTime)), errInjected)
	b.mend()
	adopts(t, g, "a", false)
	adopts(t, g, "taken", false)
	is.Equal(len(names(t, g)), 0)
}

func TestASaveAfterAdoptionIsTheLatestWhateverTheClockSaid(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store)
	is.NoErr(errOf(g.Adopt("old", json.RawMessage(`{}`), 1, time.Now().Add(time.Hour))))
	is.Equal(names(t, g.Saves("new", 1)), []string{"new", "old"})
}

func TestAdoptRefusesBadDataAndCanBeTriedAgain(t *testing.T) {
	_, store := setUp(t)
	g := start(t, store)
	fails(t, errOf(g.Adopt("a", json.RawMessage(`{`), 1, someTime)), profile.ErrParse)
	fails(t, errOf(g.Read("a")), profile.ErrNotFound)
	adopts(t, g, "a", true)
	guarded(t, g.Write("a"), slot.Conflict) // the game last saw an empty slot
}

func TestAnOldSaveThatFindsNoRoomIsStillLoadedAndNeverHidden(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store, migrating)
	b.set(storagetest.Set, "", storage.ErrQuota)
	fails(t, errOf(g.Adopt("a", json.RawMessage(`{"level":1}`), 0, someTime)), storage.ErrQuota)
	b.mend()
	guarded(t, g.Write("a"), slot.Conflict)
	is.NoErr(errOf(g.ReadLatest()))
	is.Equal(g.State.Level, 101)

	is.NoErr(errOf(g.Saves("a", 2).Delete("a")))
	adopts(t, start(t, store), "a", false)
}
