package profile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

func configFor[T any](store *storage.Storage, value *T) profile.Config[T] {
	return profile.Config[T]{
		Key: "cave", Version: 1, Storage: store,
		Serialize:   func() (T, error) { return *value, nil },
		Deserialize: func(v T) error { *value = v; return nil },
	}
}

// holding returns a profile, and the variable that it saves and loads.
func holding[T any](t *testing.T, store *storage.Storage, value T, options ...func(*profile.Config[T])) (*profile.Profile[T], *T) {
	t.Helper()
	c := configFor(store, &value)
	for _, set := range options {
		set(&c)
	}
	p, err := profile.New(c)
	is.New(t).NoErr(err)
	return p, &value
}

func refusal[T any]() error { return errOf(profile.New(configFor(storage.InMemory(), new(T)))) }

type (
	Left      struct{ ID int }
	Right     struct{ ID int }
	hidden    struct{ Shown int }
	absent    struct{}
	writeOnly int
	mood      int
	tag       string
	// byPointer has methods that JSON skips unless it is given a pointer.
	byPointer struct{ n int }
	node      struct{ Next *node }
	Loop      struct{ *Loop }
)

func (absent) MarshalJSON() ([]byte, error)       { return []byte("null"), nil }
func (mood) MarshalJSON() ([]byte, error)         { return []byte(`"calm"`), nil }
func (t tag) MarshalText() ([]byte, error)        { return []byte("#" + t), nil }
func (t *tag) UnmarshalText(text []byte) error    { *t = tag(text[1:]); return nil }
func (writeOnly) MarshalText() ([]byte, error)    { return []byte("x"), nil }
func (b *byPointer) MarshalJSON() ([]byte, error) { return json.Marshal(b.n) }
func (b *byPointer) UnmarshalJSON(d []byte) error { return json.Unmarshal(d, &b.n) }

func TestNewNamesAFieldThatJSONWouldLose(t *testing.T) {
	for words, err := range map[string]error{
		".gold is unexported":       refusal[struct{ gold int }](),
		".Bags[][].n is unexported": refusal[struct{ Bags []map[string]*struct{ n int } }](),
		".hidden is unexported":     refusal[struct{ *hidden }](),
		".Right.ID are both": refusal[struct {
			Left
			Right
		}](),
		".ID are both": refusal[struct {
			Left
			ID string
		}](),
		`.B are both "A"`: refusal[struct {
			A int
			B int `json:"A"`
		}](),
		".Foe is the interface": refusal[struct{ Foe fmt.Stringer }](),
		".Grid has keys":        refusal[struct{ Grid map[[2]int]bool }](),
		".Odds has keys":        refusal[struct{ Odds map[float64]bool }](),
		".Kinds has keys":       refusal[struct{ Kinds map[writeOnly]bool }](),
		".OnHit is a func()":    refusal[struct{ OnHit func() }](),
		".Mood has a method to": refusal[struct{ Mood mood }](),
		".Tags has keys":        refusal[struct{ Tags map[tag]bool }](),
		".Kind has a method to": refusal[struct{ Kind writeOnly }](),
		".Gold would be lost": refusal[struct {
			time.Time
			Gold int
		}](),
		".Loop embeds itself":      refusal[Loop](),
		".Boxed[].n is unexported": refusal[struct{ Boxed [1]struct{ n int } }](),
		".ByName[] has methods":    refusal[struct{ ByName map[string]byPointer }](),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want it to say %q", err, words)
		}
	}
}

func survives[T any](t *testing.T, want T) {
	t.Helper()
	p, value := holding(t, storage.InMemory(), want)
	err := errors.Join(p.Write("now"), p.WriteDeferred("later"))
	for _, slot := range []string{"now", "later"} {
		*value = *new(T)
		loaded, readErr := p.Read(slot)
		if err := errors.Join(err, readErr); err != nil || !reflect.DeepEqual(*value, want) || loaded.Dropped != nil {
			t.Errorf("%s: got %#v, %v, dropping %q; want %#v", slot, *value, err, loaded.Dropped, want)
		}
	}
}

func TestWhatNewAcceptsSurvives(t *testing.T) {
	type mixed struct {
		hidden
		When    time.Time
		Big     *big.Int
		Custom  byPointer
		Customs map[string]*byPointer
		Peers   map[netip.Addr]int
		ByID    map[int64]string
		cache   int `json:"-"`
		Chain   *node
	}
	survives(t, mixed{
		hidden: hidden{1}, When: someTime.UTC(), Big: big.NewInt(5), Custom: byPointer{7}, Customs: map[string]*byPointer{"a": {8}},
		Peers: map[netip.Addr]int{netip.IPv6Loopback(): 1}, ByID: map[int64]string{math.MinInt64: "x"}, cache: 0, Chain: &node{&node{}},
	})
	survives(t, byPointer{3})
	survives(t, json.RawMessage(`{"seed":9007199254740993}`))
	survives(t, []byte{0, 0xFF})
	survives(t, map[string]int(nil))
	survives(t, []byte(nil))
	survives(t, "text")
	survives(t, []float32{math.MaxFloat32, -math.MaxFloat32, math.SmallestNonzeroFloat32})
	survives(t, []float32{7.038531e-26}) // Parsing it as a float64 first rounds it wrongly.
}

func TestLargeIntegersSurviveInAnEmptyInterface(t *testing.T) {
	values := []any{int64(9007199254740993), int64(math.MinInt64), uint64(math.MaxUint64), 1.0, 0.1, 1e18, 1e300, "9007199254740993", nil}
	survives[any](t, map[string]any{"values": values})
	type boxed struct{ V any }
	survives(t, map[string][]*boxed{"a": {{values}, nil}})
	survives(t, map[string]boxed{"a": {values[0]}})
	survives(t, map[string]anything{"a": values[0], "b": values, "9007199254740993": values[2]})
	survives(t, map[string]*any{"a": &values[0]})
}

func refused[T any](t *testing.T, value T, words ...string) {
	t.Helper()
	p, _ := holding(t, storage.InMemory(), value, func(c *profile.Config[T]) { c.OnError = func(string, error) {} })
	fails(t, p.Write("a"), profile.ErrSerialize, words...)
	fails(t, p.WriteDeferred("a"), profile.ErrSerialize, words...)
	if exists, err := p.Exists("a"); exists || err != nil {
		t.Errorf("after the refusals the slot exists: %v, %v", exists, err)
	}
}

func TestACycleInALargeStateIsRefusedInLittleMemory(t *testing.T) {
	type world struct {
		Terrain string
		Parent  *world `json:"-"`
		Rooms   []struct{ In *world }
		Owner   any
	}
	w := &world{Terrain: strings.Repeat("x", 20<<20), Rooms: make([]struct{ In *world }, 1)}
	w.Parent = w
	p, _ := holding(t, storage.InMemory(), w)
	is.New(t).NoErr(p.Write("a"))
	w.Owner = map[string]any{"world": w}
	fails(t, p.Write("a"), profile.ErrSerialize, `state.Owner["world"]`, "contains itself")
	w.Rooms[0].In = w
	fails(t, p.Write("a"), profile.ErrSerialize, "state.Rooms[0].In", "contains itself")
}

func TestAStateThatCouldNotBeLoadedIsNotSaved(t *testing.T) {
	chain := func(depth int) (n *node) {
		for range depth {
			n = &node{n}
		}
		return n
	}
	survives(t, chain(512))
	refused(t, chain(513), "512 levels")
	refused(t, chain(20000), "nests")
	refused(t, chain(0), "nil")
	refused(t, absent{}, "nil")

	ring, self, slice := &node{}, map[string]any{}, []any{nil}
	ring.Next, self["self"], slice[0] = ring, self, slice
	refused(t, ring, "contains itself")
	refused(t, self, "contains itself")
	refused(t, slice, "contains itself")
	refused(t, json.RawMessage("\"\xFF\""), "UTF-8")
	refused(t, json.RawMessage("{"), "")
	refused[any](t, func() {}, "func")
}
