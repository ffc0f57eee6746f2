package profile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/matryer/is"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

type (
	// Limb is recursive, and holds types whose methods need a pointer.
	Limb struct {
		Wear   byPointer
		Weight big.Int
		Limbs  []Limb
	}
	// Tuning has only UnmarshalJSON, to give a field a default.
	Tuning struct{ Pitch, Gain int }
	// rank has a matching pair of text methods, and no text for its zero.
	rank       int
	parsedOnly int
	anything   any
	shownOnly  int
	// lowered is a string with only UnmarshalText, which changes some values.
	lowered string
	// spelled is a number with only UnmarshalJSON, which wants a string.
	spelled int
	// Wrapped declares its own methods over those of what it embeds.
	Wrapped[T any] struct {
		time.Time
		Extra T
	}
	// Port has text methods of its own.
	Port struct {
		Addr   netip.Addr
		Number uint16
	}
	// Socket declares its text methods too, but has the AppendText of its Addr, which json/v2 prefers.
	Socket struct {
		netip.Addr
		Number uint16
	}
	// optional calls itself zero while it may still hold something.
	optional struct {
		Set   bool
		Value int
	}
	// landmark is saved by name, and points into cyclic data.
	landmark struct{ at *node }
)

func (u *Tuning) UnmarshalJSON(data []byte) error {
	type fields Tuning
	u.Gain = 3
	return json.Unmarshal(data, (*fields)(u))
}

func (r rank) MarshalText() ([]byte, error) {
	if r == 0 {
		return nil, errors.New("there is no rank 0")
	}
	return fmt.Append(nil, "rank ", int(r)), nil
}

func (r *rank) UnmarshalText(text []byte) error {
	return errOf(fmt.Sscanf(string(text), "rank %d", (*int)(r)))
}

func (*parsedOnly) UnmarshalText([]byte) error   { return nil }
func (s shownOnly) MarshalText() ([]byte, error) { return rank(s).MarshalText() }
func (l *lowered) UnmarshalText(text []byte) error {
	*l = lowered(strings.ToLower(string(text)))
	return nil
}
func (*spelled) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, new(string)) }
func (o optional) IsZero() bool                  { return !o.Set }

func (w Wrapped[T]) MarshalJSON() ([]byte, error) { return json.Marshal([]any{w.Time, w.Extra}) }
func (w *Wrapped[T]) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&w.Time, &w.Extra})
}

func (p Port) MarshalText() ([]byte, error) {
	return netip.AddrPortFrom(p.Addr, p.Number).MarshalText()
}
func (p *Port) UnmarshalText(text []byte) error {
	both, err := netip.ParseAddrPort(string(text))
	*p = Port{both.Addr(), both.Port()}
	return err
}

func (s Socket) MarshalText() ([]byte, error) { return Port{s.Addr, s.Number}.MarshalText() }
func (*Socket) UnmarshalText([]byte) error    { return nil }

var roundabout = func() *node { n := new(node); n.Next = n; return n }()

func (landmark) MarshalText() ([]byte, error)  { return []byte("roundabout"), nil }
func (l *landmark) UnmarshalText([]byte) error { l.at = roundabout; return nil }

func TestAnEmbeddedRecursiveStructKeepsItsChildren(t *testing.T) {
	type golem struct {
		Limb
		Name string
	}
	hand := Limb{Wear: byPointer{3}, Weight: *big.NewInt(4)}
	survives(t, golem{Limb{byPointer{1}, *big.NewInt(2), []Limb{hand}}, "Clay"})
}

func TestAPointerToAPointerReachesItsMethods(t *testing.T) {
	survives(t, struct {
		Rank **rank
		Gold **big.Int
		Wear **byPointer
	}{new(new(rank(2))), new(big.NewInt(9)), new(&byPointer{5})})
}

func TestALongNumberLoadsBesideATypeThatPointsIntoACycle(t *testing.T) {
	survives(t, struct {
		Place landmark
		Seed  int64
		Best  float32
		Vars  map[string]any
	}{landmark{roundabout}, 1234567890123456789, math.MaxFloat32, map[string]any{"id": int64(1<<53 + 1)}})
}

func TestNewRefusesMethodsAndTagsThatCannotReadBack(t *testing.T) {
	type Band struct {
		Tuning
		Fans int
	}
	for words, err := range map[string]error{
		"Band.Fans would be lost to the UnmarshalJSON":  refusal[Band](),
		".Band.Fans would be lost":                      refusal[struct{ Band }](),
		"Socket.Number would be lost to the AppendText": refusal[Socket](),
		".Int would be nil":                             refusal[struct{ *big.Int }](),
		".Level has UnmarshalText but no MarshalText":   refusal[struct{ Level parsedOnly }](),
		".Class has a method to marshal but none":       refusal[struct{ Class shownOnly }](),
		".Zone would be lost to the MarshalText": refusal[map[struct {
			netip.Addr
			Zone int
		}]bool](),
		".hidden is unexported, so an interface": refusal[struct {
			hidden `json:"named"`
			Extra  anything
		}](),
		`.Rank has both ",string"`: refusal[struct {
			Rank *rank `json:",string"`
		}](),
		`.Gold has the name "💰"`: refusal[struct {
			Gold int `json:"💰"`
		}](),
		`.Day has the option "format:unix"`: refusal[struct {
			Day time.Time `json:",format:unix"` //nolint:staticcheck // The mistake under test.
		}](),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want it to say %q", err, words)
		}
	}
}

func TestNewNamesEveryBadFieldAtOnce(t *testing.T) {
	type bag struct{ slots, weight int } //nolint:unused // The mistake under test.
	type hero struct {
		OnHit, OnHeal func()
		Bags, Spares  []bag
		Level         parsedOnly
	}
	var paths []string
	for line := range strings.Lines(strings.TrimPrefix(refusal[hero]().Error(), "profile: ")) {
		paths = append(paths, strings.Fields(line)[0])
	}
	is.New(t).Equal(paths, []string{"hero.OnHit", "hero.OnHeal", "hero.Bags[].slots", "hero.Bags[].weight", "hero.Level"})
}

// roster has only MarshalJSON, so a write tries whether it can be read back.
type roster []struct {
	hidden `json:"named"`
}

func (r roster) MarshalJSON() ([]byte, error) {
	return json.Marshal([]struct {
		hidden `json:"named"`
	}(r))
}

// streamed has json/v2's methods, which pass savekit's options on to what they hold.
type (
	streamed     streamedBody
	streamedBody struct {
		hidden `json:"named"`
		Score  json.Number
	}
)

func (s streamed) MarshalJSONTo(enc *jsontext.Encoder) error {
	return jsonv2.MarshalEncode(enc, streamedBody(s))
}

func (s *streamed) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return jsonv2.UnmarshalDecode(dec, (*streamedBody)(s))
}

func TestATypeWithStreamingMethodsLoadsBesideALongNumber(t *testing.T) {
	type beside[T any] struct {
		Own  streamed
		Seed T
	}
	const seed = int64(1<<53 + 1)
	survives(t, beside[anything]{streamed{hidden{1}, "2"}, seed})
	survives(t, beside[any]{streamed{hidden{1}, ""}, seed})
}

func TestTypesThatOnlyLookDoubtfulSurvive(t *testing.T) {
	survives(t, struct{ Sound Tuning }{Tuning{1, 0}})
	survives(t, struct{ time.Time }{someTime.UTC()})
	survives(t, Wrapped[int]{someTime.UTC(), 4})
	survives(t, map[Port]Port{{netip.IPv6Loopback(), 80}: {netip.IPv6Loopback(), 81}})
	survives(t, map[lowered]lowered{"key": "value"})
	survives(t, map[json.Number][]json.Number{"key": {"1e400", "-0.10", ""}})
	survives(t, struct {
		Rank   rank          `json:",omitempty"`
		Wait   time.Duration `json:",string"`
		Number json.Number   `json:",string"`
	}{0, time.Hour, "12"})
	survives(t, struct {
		hidden `json:"named"`
		Items  []int `json:",omitempty"`
		Extra  any
		Score  json.Number
	}{hidden{1}, []int{}, int64(1<<53 + 1), "1.0"})
	survives(t, roster{{hidden{1}}})
	survives(t, []anything{int64(1<<53 + 1), json.Number("123456789012345678901234567890")})
}

func TestATagDoesNotOmitWhatWouldBeMissed(t *testing.T) {
	type Extras struct {
		Hat int `json:",omitempty"`
	}
	type pack struct {
		*Extras
		Items []int          `json:",omitempty"`
		Seen  map[string]int `json:",omitempty"`
		Bet   optional       `json:",omitzero"`
		Count int            `json:",omitempty"`
	}
	survives(t, []pack{{Items: []int{}}, {Seen: map[string]int{}}, {Bet: optional{Value: 2}}, {Extras: &Extras{1}}, {}})
	refused(t, pack{Extras: &Extras{}}, "state.Extras points to an empty")
	data, err := written(t, []pack{{Items: []int{}}, {}})
	is.New(t).NoErr(err)
	is.New(t).Equal(string(data), `[{"Items":[]},{}]`)
}

func TestAValueThatWouldChangeIsRefusedByPath(t *testing.T) {
	type item struct {
		Name  string
		Odds  map[int]float32
		Notes map[string]string
		Found time.Time
		Parts *[]int
		Extra any
		Price json.Number
	}
	type secret struct{ pin int }
	for words, bad := range map[string]item{
		`[1].Name is "a\xff", which is not UTF-8`: {Name: "a\xff"},
		`[1].Odds[7] is NaN`:                      {Odds: map[int]float32{7: float32(math.NaN())}},
		`[1].Notes["k"] is "\xff"`:                {Notes: map[string]string{"k": "\xff"}},
		`[1].Notes has a key that is "\xff"`:      {Notes: map[string]string{"\xff": ""}},
		`[1].Found is 1850-01-01`:                 {Found: time.Date(1850, 1, 1, 0, 0, 0, 0, time.FixedZone("Amsterdam", 1172))},
		`[1].Found is 10000-01-01`:                {Found: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)},
		`[1].Parts points to an empty []int`:      {Parts: new([]int)},
		`[1].Extra[0] is +Inf`:                    {Extra: []any{math.Inf(1)}},
		`secret.pin is unexported`:                {Extra: secret{1}},
		`make it a *big.Int`:                      {Extra: *big.NewInt(1)},
		`[1].Price is "free"`:                     {Price: "free"},
		`[1].Extra could not be saved`:            {Extra: rank(0)},
	} {
		refused(t, []item{{}, bad}, words)
	}
	refused(t, map[string]float64{"gold": math.Inf(-1)}, `state["gold"] is -Inf`)
	refused(t, map[string]int{"\xff": 1}, "state has a key")
	refused(t, struct{ Name string }{"\xff"}, "state.Name", "UTF-8")
	refused(t, []lowered{"Loud"}, `state[0] is "Loud", and would be read back as "loud"`)
	refused(t, []spelled{1}, "state[0] could not be saved and read back")
	refused(t, map[landmark]int{{}: 1, {roundabout}: 2}, "duplicate")
}

// appended has only AppendText, which json/v2 calls and encoding/json did not.
type appended int

func (appended) AppendText(text []byte) ([]byte, error) { return append(text, "one"...), nil }

// capped has only UnmarshalJSON, which changes a number over 10.
type capped int

func (c *capped) UnmarshalJSON(data []byte) error {
	defer func() { *c = min(*c, 10) }()
	return json.Unmarshal(data, (*int)(c))
}

func TestAMapsKeysAreCheckedAsValuesAre(t *testing.T) {
	refused(t, map[lowered]int{"Sword": 1, "sword": 2}, `state has a key that is "Sword", and would be read back as "sword"`)
	refused(t, map[time.Time]int{time.Date(1850, 1, 1, 0, 0, 0, 0, time.FixedZone("Amsterdam", 1172)): 1}, "state has a key that is 1850")
	refused(t, map[rank]int{0: 1}, "state has a key that", "there is no rank 0")
	is.New(t).True(refusal[map[appended]int]() != nil)
	survives(t, map[time.Time]rank{someTime.UTC(): 1})
}

func TestRareValuesAreExactOrRefused(t *testing.T) {
	type odds struct {
		Chance float64 `json:",string"`
	}
	type bet struct {
		Odds  any
		Items []int `json:",omitempty"`
	}
	refused(t, bet{[]odds{{math.NaN()}}, []int{}}, "state.Odds[0].Chance is NaN")
	refused(t, []*any{new(any([]int(nil)))}, "state[0] points to an empty")
	refused(t, []*json.RawMessage{new(json.RawMessage)}, "state[0] points to an empty")
	refused(t, []capped{10, 20}, "state[1] is 20, and would be read back as 10")
	survives(t, []any{json.Number("1e999")})

	var deep any = [][][]map[string]struct{}{{{{"": {}}}}}
	for range 508 {
		deep = []any{deep}
	}
	refused(t, deep, "512 levels")
}

func TestTextThatGoesBadBetweenSavesIsRefused(t *testing.T) {
	line := strings.Repeat("é", 40)
	p, lines := holding(t, storage.InMemory(), []string{line, line})
	is.New(t).NoErr(p.WriteDeferred("a"))
	(*lines)[1] = line[:79] + "!" // As long as before, and cut through a letter.
	for range 2 {
		fails(t, p.WriteDeferred("a"), profile.ErrSerialize, "state[1]", "UTF-8")
	}
}

type nested int

func (n nested) MarshalJSON() ([]byte, error) {
	return []byte(strings.Repeat("[", int(n)) + `"\"["` + strings.Repeat("]", int(n))), nil
}

func (n *nested) UnmarshalJSON(data []byte) error {
	*n = nested(strings.Count(string(data), "]"))
	return nil
}

func TestDepthIsCountedThroughWhatMakesItsOwnJSON(t *testing.T) {
	raw := func(depth int) json.RawMessage { text, _ := nested(depth).MarshalJSON(); return text }
	survives(t, []nested{511})
	survives(t, []json.RawMessage{raw(511)})
	refused(t, []nested{512}, "512 levels")
	refused(t, []json.RawMessage{raw(512)}, "512 levels")
	refused(t, raw(9999), "512 levels")

	type link struct {
		Next *link
		Seen map[int]int `json:",omitempty"`
	}
	chain := &link{Seen: map[int]int{}}
	for range 510 {
		chain = &link{Next: chain}
	}
	survives(t, chain)
	refused(t, link{Next: chain}, "512 levels")

	var self any
	self = &self
	refused(t, self, "contains itself")
}

func TestSharingThatMultipliesIsTooLarge(t *testing.T) {
	type fork struct{ Left, Right *fork }
	forks, lists := new(fork), []any{}
	for range 38 {
		forks, lists = &fork{forks, forks}, []any{lists, lists}
	}
	p, _ := holding(t, storage.InMemory(), forks)
	fails(t, p.Write("a"), storage.ErrTooLarge, "state.")
	fails(t, p.WriteDeferred("a"), storage.ErrTooLarge, "state.")
	refused(t, lists, "64 MiB")
	refused(t, slices.Repeat([]string{strings.Repeat("x", 1<<20)}, 65), "64 MiB")
}

func TestALargeStateMayShareItsParts(t *testing.T) {
	page := &struct{ Lines []string }{[]string{strings.Repeat("x", 1<<20)}}
	p, _ := holding(t, storage.InMemory(), [6]*struct{ Lines []string }{page, page, page, page, page, page})
	is.New(t).NoErr(p.WriteDeferred("a"))
	page.Lines[0] = ""
	got, err := p.Peek("a")
	is.New(t).NoErr(err)
	is.New(t).True(len(got[0].Lines[0]) == 1<<20 && reflect.DeepEqual(got[0], got[5]))
}

func TestStateStandsInForSerializeAndDeserialize(t *testing.T) {
	is := is.New(t)
	game := state{Level: 3}
	c := config{Key: "cave", Version: 1, Storage: storage.InMemory(), State: &game}
	p, err := profile.New(c)
	is.NoErr(err)
	is.NoErr(p.Write("a"))
	game = state{Level: 9, Note: "unsaved"}
	fails(t, errOf(p.Read("b")), profile.ErrNotFound)
	is.Equal(game.Level, 9)
	is.NoErr(errOf(p.Read("a")))
	is.Equal(game, state{Level: 3})

	c.Deserialize = func(state) error { return nil }
	is.True(strings.Contains(errOf(profile.New(c)).Error(), "either State, or"))
}
