package profile_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func continues(t *testing.T, store *storage.Storage, name string, level int, options ...testkit.Option) profile.Loaded {
	t.Helper()
	g := start(t, store, options...)
	loaded, err := g.ReadLatest()
	if err != nil || loaded.Slot != name || g.State.Level != level {
		t.Fatalf("Continue loaded level %d from %q, with the error %v", g.State.Level, loaded.Slot, err)
	}
	return loaded
}

func TestCopyLeavesTheLatestSlotTheLatest(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, secret("s")).Saves("old", 1).Saves("taken", 2).Saves("latest", 3)
	for _, move := range [][2]string{{"latest", "a"}, {"latest", "z"}, {"old", "taken"}, {"latest", "latest"}} {
		is.NoErr(g.Copy(move[0], move[1]))
		continues(t, store, "latest", 3, secret("s"))
	}
	is.Equal(kept(t, g, "taken"), []int{2})
	g.Saves("a", 4).Loads("z", 3)
	g.Loads("taken", 1)
	fails(t, g.Copy("nothing", "a"), profile.ErrNotFound, "nothing")
	fails(t, g.Copy("a", "\xFF"), storage.ErrInvalidKey)

	start(t, store, secret("s")).Saves("theirs", 5)
	is.NoErr(g.Copy("theirs", "unseen"))
	guarded(t, g.Write("unseen"), slot.Conflict)
}

func TestSavesOfOneInstantKeepTheirOrderThroughCopiesAndCodes(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
		g := start(t, store).Saves("a", 1).Saves("b", 2)
		is.NoErr(errors.Join(g.Copy("b", "z"), g.Copy("b", "y"), errOf(g.Delete("b"))))
		is.Equal(names(t, g), []string{"y", "z", "a"})
		continues(t, store, "y", 2)

		code, err := g.ExportAll()
		is.NoErr(err)
		elsewhere := storage.InMemory()
		is.NoErr(start(t, elsewhere).ImportAll(code))
		is.Equal(names(t, start(t, elsewhere)), names(t, g))
		continues(t, elsewhere, "y", 2)
	})
}

func TestSlotsOfOneAgeKeepTheirLatestThroughCopiesAndRenames(t *testing.T) {
	for _, savedAt := range []time.Time{someTime, {}} {
		is, store := is.New(t), storage.InMemory()
		g := start(t, store)
		for level, name := range []string{"b", "c"} {
			is.NoErr(errOf(g.Adopt(name, fmt.Appendf(nil, `{"level":%d}`, level), 1, savedAt)))
		}
		is.NoErr(errors.Join(g.Copy("c", "a"), g.Rename("c", "aa")))
		continues(t, store, "b", 0)
		is.NoErr(g.Rename("b", "z"))
		continues(t, store, "z", 0)
	}
}

func TestASaveWithNoTimeHasBackupsToo(t *testing.T) {
	is, store := setUp(t)
	put(t, store, "a", `{"savekit":1,"sequence":0,"version":1,"timestamp":0,"summary":{"level":"7"},"data":{"level":7}}`)
	g := start(t, store)
	is.NoErr(g.Replace("a"))
	is.Equal(kept(t, g, "a"), []int{7})
}

func TestARenamedSlotTakesItsHistoryAndItsPlace(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("new", 50)
	is.NoErr(errOf(g.Saves("old", 1).Delete("new"))) // An earlier slot of that name.
	is.NoErr(g.At(2).Replace("old"))
	g.Saves("old", 3).Saves("other", 4)

	is.NoErr(g.Rename("old", "new"))
	is.Equal(names(t, g), []string{"other", "new"})
	is.Equal(g.BackedUp("new"), []int{2, 1})
	is.Equal(kept(t, g.Saves("new", 5), "new"), []int{1}) // The run goes on under its new name.

	put(t, store, "new", "garbage")
	is.NoErr(g.Rename("new", "other"))
	fails(t, errors.Join(g.Reported()...), profile.ErrParse, "a backup in place of")
	is.Equal(continues(t, store, "other", 5).Ahead, "")
	is.Equal(kept(t, g, "other"), []int{4, 1, -1}) // The damage too.
	fails(t, errOf(start(t, store).Read("new")), profile.ErrNotFound)
	put(t, store, "other", "")
	continues(t, store, "other", 5)
}

func picturing(picture *[]byte, calls *int) testkit.Option {
	return func(c *config) { c.Thumbnail = func() []byte { *calls++; return *picture } }
}

func TestAThumbnailIsStoredExportedAndRarelyAskedFor(t *testing.T) {
	onFakeTime(t, func(t *testing.T, is *is.I, store *storage.Storage) {
		picture, calls := bytes.Repeat([]byte{0, 0xFF, 7, '"'}, 16<<10), 0
		g := start(t, store, picturing(&picture, &calls), secret("s"))
		g.State.Note = strings.Repeat("compressed in a browser ", 200)
		for level := range 60 {
			g.Saves("a", level)
			time.Sleep(100 * time.Millisecond)
		}
		is.Equal(calls, 2)
		list, err := g.List()
		is.True(err == nil && bytes.Equal(list[0].Thumbnail, picture))

		code, err := g.Export("a")
		elsewhere := start(t, storage.InMemory(), secret("s"))
		is.NoErr(errors.Join(err, elsewhere.Import("b", code), elsewhere.Import("c", editors["indented with CRLF"](get(t, store, "a")))))
		is.True(bytes.Equal(elsewhere.Loads("b", 59).Info.Thumbnail, picture) && bytes.Equal(elsewhere.Loads("c", 59).Info.Thumbnail, picture))
	})
}

func TestABadSummaryOrThumbnailNeverCostsTheSave(t *testing.T) {
	for words, spoil := range map[string]testkit.Option{
		"64 KiB": func(c *config) { c.Thumbnail = func() []byte { return make([]byte, 64<<10+1) } },
		"no GPU": func(c *config) { c.Thumbnail = func() []byte { panic("no GPU") } },
		"boom":   func(c *config) { c.Summary = func() map[string]string { panic("boom") } },
		"2048": func(c *config) {
			c.Summary = func() map[string]string { return map[string]string{"k": strings.Repeat("x", 2048)} }
		},
	} {
		is, store := setUp(t)
		g := start(t, store, spoil).Saves("a", 1, 2)
		is.NoErr(errors.Join(g.Replace("a"), g.At(3).WriteDeferred("a"), g.Close()))
		info := g.Loads("a", 3).Info
		is.True(len(info.Thumbnail) == 0 && info.Summary["k"] == "" && len(g.Reported()) == 1)
		fails(t, g.Reported()[0], profile.ErrSerialize, words)
	}
}

func TestCaseAllSlotsMoveInTheirOrder(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store, secret("s")).Saves("b", 1).Saves("勇者", 2).Saves("c", 3).Saves("a", 4)
	g.State.Note = strings.Repeat("compressed in a browser ", 200)
	g.Saves("b", 5)
	put(t, store, "c", "")
	put(t, store, "ruined", "")
	code, err := g.ExportAll()
	is.NoErr(err)
	fails(t, g.Reported()[0], profile.ErrParse, "ruined")

	there := storage.InMemory()
	other := start(t, there, secret("s")).Saves("a", 7).Saves("own", 8)
	is.NoErr(other.ImportAll(code))
	is.Equal(names(t, other), []string{"b", "a", "c", "勇者", "own"})
	is.Equal(kept(t, other, "a"), []int{7})
	guarded(t, other.Write("a"), slot.Conflict)
	continues(t, there, "b", 5, secret("s"))

	s, info, err := other.PeekCode(code)
	is.True(err == nil && s.Level == 5 && info.Name == "b")
	fails(t, other.Import("a", code), profile.ErrCorrupt, "import them all")
	fails(t, errOf(start(t, storage.InMemory()).ExportAll()), profile.ErrNotFound)
	start(t, there, version(2)).Saves("newer", 1)
	fails(t, errOf(other.ExportAll()), profile.ErrVersionUnsupported, "newer")
}

func TestASlotThatTheGameCannotLoadDoesNotSpoilACodeOfAll(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("old", 1)
	g := start(t, store, version(2)).Saves("new", 2)
	code, err := g.ExportAll()
	is.NoErr(err)
	fails(t, errors.Join(g.Reported()...), profile.ErrVersionUnsupported, `"old"`)
	other := start(t, storage.InMemory(), version(2))
	is.NoErr(other.ImportAll(code))
	other.Loads("new", 2)
}

func TestABadBundleIsRefusedByNameWithNothingStored(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("a", 1)
	before := testkit.Contents(t, store)
	save := func(game, slot, data string) string {
		return string(format.Encode(format.Header{Game: game, Slot: slot, Version: 1}, []byte(data), "", true))
	}
	bundle := func(count int, saves ...string) string {
		return format.Export(fmt.Appendf(nil, "savekit bundle of %d\n%s", count, strings.Join(saves, "\n")))
	}
	good, huge := save("cave", "a", `{"level":2}`), `{"note":"`+strings.Repeat("x", 33<<20)+`"}`
	for words, c := range map[string]struct {
		code string
		want error
	}{
		"cut short":        {bundle(1, good)[:40], profile.ErrCorrupt},
		"missing":          {bundle(2, good), profile.ErrCorrupt},
		`"bad"`:            {bundle(2, good, save("cave", "bad", `{"level":"x"}`)), profile.ErrCorrupt},
		"save 2 of 2":      {bundle(2, good, "garbage"), profile.ErrParse},
		`the game "mine"`:  {bundle(2, good, save("mine", "b", `{}`)), profile.ErrCorrupt},
		"twice":            {bundle(2, good, good), profile.ErrCorrupt},
		"200 characters":   {bundle(1, save("cave", strings.Repeat("x", 201), `{}`)), storage.ErrInvalidKey},
		"64 MiB":           {bundle(2, save("cave", "b", huge), save("cave", "c", huge)), storage.ErrTooLarge},
		"the limit is 100": {bundle(1, strings.Repeat("\n", 20_000)), storage.ErrTooLarge},
	} {
		fails(t, g.ImportAll(c.code), c.want, words)
	}
	is.Equal(testkit.Contents(t, store), before)
	g.Saves("a", 2)
}

func TestCaseThePlayerExportsWhileStorageIsFullOrBlocked(t *testing.T) {
	for _, problem := range []error{storage.ErrQuota, storage.ErrUnavailable} {
		is, store := setUp(t)
		broken := storagetest.Faulty(store, func(storagetest.Op, string) error { return problem })
		g := start(t, broken, secret("s"))
		fails(t, g.At(9).Write("a"), problem)
		code, err := g.ExportState()
		is.NoErr(err)

		s, info, err := start(t, broken, version(2), migrating, secret("s")).PeekCode(code)
		is.NoErr(err)
		is.True(s.Level == 109 && info.Version == 1 && info.Summary["level"] == "9")
		_, _, err = start(t, broken, secret("other")).PeekCode(code)
		fails(t, err, profile.ErrTampered)
		is.NoErr(start(t, store, secret("s")).ImportAll(code))
		continues(t, store, "default", 9)
	}
}

func TestAReleasedGameCanAddASecret(t *testing.T) {
	is, store := setUp(t)
	start(t, store).Saves("old", 1)
	start(t, store, version(2)).Saves("forged", 2)
	for _, since := range []int{-1, 3} {
		_, err := profile.New(config{Key: "cave", Version: 2, State: new(testkit.State), Storage: store, SecretSince: since})
		is.True(err != nil && strings.Contains(err.Error(), "secret"))
	}
	g := start(t, store, version(2), migrating, secret("s"), func(c *config) { c.SecretSince = 2 })
	g.Loads("old", 101)
	fails(t, errOf(g.Read("forged")), profile.ErrTampered)
	g.Saves("old", 3)
	is.True(strings.Contains(get(t, store, "old"), `"signature"`))
}

func TestNoVersionIsTooOldToNeedASignature(t *testing.T) {
	_, store := setUp(t)
	put(t, store, "a", `{"version":-1,"timestamp":5,"data":{"level":999}}`)
	fails(t, errOf(start(t, store, migrating, secret("s")).Read("a")), profile.ErrTampered)
}

func TestExportAllSaysWhyNoSlotCouldBeExported(t *testing.T) {
	_, store := setUp(t)
	put(t, store, "a", `{"version":1,"timestamp":5,"data":{"level":"high"}}`)
	fails(t, errOf(start(t, store).ExportAll()), profile.ErrCorrupt, `"a"`)
}
