package profile_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// These tests read saves whose members are not those of the type.

func TestDroppedNamesWhatTheTypeHasNoPlaceFor(t *testing.T) {
	type gem struct{ Cut int }
	type miner struct {
		Left
		Known int
		Gold  int
		Ring  *gem
		Gems  []gem
		Vault map[string]gem
		Hands [2]int
		Sound Tuning
		Extra any
		Cache int `json:"-"`
	}
	for members, want := range map[string]string{
		`"Gold":1,"ring":{"CUT":2},"id":3`:                 "",
		`"Extra":{"a":1},"Sound":{"Old":1},"Hands":[1]`:    "",
		`"Coins":7500,"Cache":{"Gold":1}`:                  "Coins Cache",
		`"Ring":{"Hue":1}`:                                 "Ring.Hue",
		`"Gems":[{"Cut":1},{"Hue":1},null,{"Hue":2,"":0}]`: "Gems[].Hue Gems[].",
		`"Vault":{"a":{"Hue":1},"b":{"Hue":1}}`:            "Vault[].Hue",
		`"Hands":[1,2,3,4]`:                                "Hands[2:]",
		`"gold":1,"Gold":2`:                                "Gold",
	} {
		p, got := having[miner](t, `{"Known":1,`+members+`}`)
		loaded, err := p.Read("a")
		if err != nil || got.Known != 1 || strings.Join(loaded.Dropped, " ") != want {
			t.Errorf("%s: loaded %+v, %v, dropping %q; want to drop %q", members, *got, err, loaded.Dropped, want)
		}
	}
}

func TestTheSaveOfARenamedFieldIsKept(t *testing.T) {
	type before struct{ Day, Coins int }
	type after struct{ Day, Gold int }
	is, store, heard := is.New(t), storage.InMemory(), 0
	old, _ := holding(t, store, before{1, 7500})
	is.NoErr(old.Write("a"))

	p, game := holding(t, store, after{}, func(c *profile.Config[after]) { c.OnError = func(string, error) { heard++ } })
	for range 2 {
		loaded, err := p.Read("a")
		is.NoErr(err)
		is.Equal(loaded.Dropped, []string{"Coins"})
	}
	for game.Day = 2; game.Day < 40; game.Day++ {
		is.NoErr(p.Write("a"))
	}
	is.Equal(heard, 1)

	backups, err := old.Backups("a")
	is.NoErr(err)
	kept := slices.IndexFunc(backups, func(b profile.Backup) bool { return b.Kept })
	is.True(kept >= 0)
	is.NoErr(old.Restore("a", backups[kept].ID))
	got, err := old.Peek("a")
	is.NoErr(err)
	is.Equal(got, before{1, 7500})
}

func TestARollbackIsToldAfterAReadThatDroppedMembers(t *testing.T) {
	type before struct{ Day, Coins int }
	type after struct{ Day int }
	is, store := is.New(t), storage.InMemory()
	old, game := holding(t, store, before{Day: 1})
	is.NoErr(old.Write("a"))
	firstDay := get(t, store, "a")
	game.Day = 300
	is.NoErr(old.Write("a"))

	quiet := func(c *profile.Config[after]) { c.OnError = func(string, error) {} }
	p, _ := holding(t, store, after{}, quiet)
	loaded, err := p.Read("a")
	is.NoErr(err)
	is.Equal(loaded.Ahead, "")
	put(t, store, "a", firstDay)

	p, now := holding(t, store, after{}, quiet)
	loaded, err = p.Read("a")
	is.NoErr(err)
	is.NoErr(p.Restore("a", loaded.Ahead))
	loaded, err = p.Read("a")
	is.NoErr(err)
	is.Equal(now.Day, 300)
	is.Equal(loaded.Ahead, "")
}

func TestASaveOfAnotherTypeIsCorrupt(t *testing.T) {
	store := storage.InMemory()
	trophies, _ := holding(t, store, struct{ Unlocked []string }{[]string{"first steps"}})
	is.New(t).NoErr(trophies.Write("a"))

	p, game := holding(t, store, &state{Level: 4})
	fails(t, errOf(p.Read("a")), profile.ErrCorrupt, "none of its members", "Unlocked")
	fails(t, p.Import("b", `{"version":1,"timestamp":1,"data":{"score":5}}`), profile.ErrCorrupt)
	is.New(t).Equal((*game).Level, 4)

	p, _ = having[*state](t, `{}`) // Every member may have been omitted.
	is.New(t).NoErr(errOf(p.Read("a")))
}

type (
	Audio struct{ Music, Voice int }
	prefs struct {
		Left
		*Right `json:"right"`
		*Audio
		Lives  int
		Hints  int   `json:",omitempty"`
		Mixer  Audio `json:",omitempty"`
		Spare  *Audio
		Keys   map[string]string
		Levels []Audio
		Extra  any
		Cache  int `json:"-"`
	}
)

func newPrefs() prefs {
	return prefs{
		Left{1}, &Right{2}, &Audio{3, 4}, 5, 6, Audio{7, 8}, &Audio{9, 10},
		map[string]string{"jump": "space"}, []Audio{{11, 12}, {13, 14}}, &Audio{15, 16}, 17,
	}
}

func withDefaults(c *profile.Config[prefs]) { c.Defaults = newPrefs }

func TestDefaultsFillOnlyWhatASaveLacks(t *testing.T) {
	for data, change := range map[string]func(*prefs){
		`{}`:                          func(*prefs) {},
		`{"lives":0,"ID":0}`:          func(p *prefs) { p.Lives, p.Left.ID = 0, 0 },
		`{"Hints":2,"Gone":1}`:        func(p *prefs) { p.Hints = 2 },
		`{"Music":0}`:                 func(p *prefs) { p.Audio = &Audio{0, 4} },
		`{"Mixer":{"Music":0}}`:       func(p *prefs) { p.Mixer.Music = 0 },
		`{"Spare":{"Voice":1}}`:       func(p *prefs) { p.Spare.Voice = 1 },
		`{"Spare":null,"Keys":null}`:  func(p *prefs) { p.Spare, p.Keys = nil, nil },
		`{"Keys":{"duck":"down"}}`:    func(p *prefs) { p.Keys = map[string]string{"duck": "down"} },
		`{"Levels":[{"Music":1}]}`:    func(p *prefs) { p.Levels = []Audio{{Music: 1}} },
		`{"Extra":{"Music":"quiet"}}`: func(p *prefs) { p.Extra = map[string]any{"Music": "quiet"} },
	} {
		want := newPrefs()
		want.Hints, want.Audio = 0, nil // To be missing is how each of these saves its zero.
		change(&want)
		p, got := having(t, data, withDefaults)
		is.New(t).NoErr(errOf(p.Read("a")))
		is.New(t).Equal(*got, want)
	}
}

func TestWhatWasSavedWinsOverDefaults(t *testing.T) {
	store := storage.InMemory()
	before, _ := holding(t, store, prefs{})
	is.New(t).NoErr(before.Write("before there were defaults"))
	p, _ := holding(t, store, prefs{}, withDefaults)
	is.New(t).NoErr(p.Write("since"))
	for _, slot := range []string{"before there were defaults", "since"} {
		got, err := p.Peek(slot)
		is.New(t).NoErr(err)
		is.New(t).Equal(got, prefs{Cache: 17})
	}
}

func TestALoadDoesNotChangeDefaultsThatAreShared(t *testing.T) {
	shared := new(newPrefs())
	p, got := having(t, `{"Music":0,"Spare":{"Music":0},"Keys":{"a":"b"}}`, func(c *profile.Config[*prefs]) {
		c.Defaults = func() *prefs { return shared }
	})
	is.New(t).NoErr(errOf(p.Read("a")))
	is.New(t).Equal(*(*got).Spare, Audio{0, 10})
	is.New(t).Equal(*shared, newPrefs())
}

func TestWhatMigrateReturnsIsLoadedAsItIs(t *testing.T) {
	result := &prefs{Lives: 1}
	p, _ := having(t, `{"Hearts":1}`, func(c *profile.Config[*prefs]) {
		c.Version, c.Defaults = 2, func() *prefs { return new(newPrefs()) }
		c.Migrate = func(json.RawMessage, int) (*prefs, error) { return result, nil }
	})
	got, err := p.Peek("a")
	is.New(t).NoErr(err)
	is.New(t).Equal(*got, prefs{Lives: 1})
	result = nil
	fails(t, errOf(p.Read("a")), profile.ErrCorrupt, "returned nil")
}
