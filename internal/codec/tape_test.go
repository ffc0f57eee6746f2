package codec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	matryer "github.com/matryer/is"
)

// captured takes a state as a deferred write does. The function that it returns
// encodes that, and reads it back.
func captured[T any](is *matryer.I, c *Codec, state T) func() T {
	encode, err := c.Capture(&state, true)
	is.NoErr(err)
	return func() (back T) {
		var text bytes.Buffer
		is.NoErr(encode(&text))
		_, err := c.Decode(text.Bytes(), &back, nil)
		is.NoErr(err)
		return back
	}
}

func codecOf[T any](is *matryer.I) *Codec {
	c, err := New(reflect.TypeFor[T]())
	is.NoErr(err)
	return c
}

func comesBack[T any](t *testing.T, state T) {
	t.Helper()
	is := matryer.New(t)
	if !reflect.DeepEqual(captured(is, codecOf[T](is), state)(), state) {
		t.Errorf("a %T came back changed", state)
	}
}

type hero struct {
	Name string
	Gold int
}

func TestALaterCaptureLeavesAPendingOneAlone(t *testing.T) {
	is := matryer.New(t)
	c := codecOf[hero](is)
	ada, bram := captured(is, c, hero{"Ada", 1}), captured(is, c, hero{"Bram", 2})
	is.Equal(bram(), hero{"Bram", 2})
	chiyo, dmitri := captured(is, c, hero{"Chiyo", 3}), captured(is, c, hero{"Dmitri", 4})
	is.Equal([]hero{ada(), chiyo(), dmitri()}, []hero{{"Ada", 1}, {"Chiyo", 3}, {"Dmitri", 4}})
}

func TestEveryKindComesBackFromATape(t *testing.T) {
	type cell struct {
		Wall  bool
		Depth [2]int8 `json:",omitempty"`
		Loot  uint16  `json:",omitzero"`
	}
	type row []cell
	type state struct {
		Seed   uint64
		Debt   int64
		Speed  float32
		Short  [8]cell
		Long   [9]cell
		Rows   []row
		Opened map[uint8]time.Time
		Extras []any
	}
	some := cell{true, [2]int8{-128, 127}, math.MaxUint16}
	comesBack(t, state{
		math.MaxUint64, math.MinInt64, 0.1, [8]cell{7: some}, [9]cell{8: some},
		[]row{nil, {}, slices.Repeat(row{some}, 8), slices.Repeat(row{some}, 9)},
		map[uint8]time.Time{255: time.Unix(1e9, 1).UTC(), 0: {}},
		[]any{nil, true, 0.5, "é", []any{}, map[string]any{"a": []any{nil}}},
	})
}

func TestATapeOfSeveralPartsComesBack(t *testing.T) {
	type entry struct {
		N int
		T string
		A any
	}
	entries := make([]entry, 2*partLength+1)
	for i := range entries {
		entries[i] = entry{i, strconv.Itoa(i), i%3 == 0}
	}
	comesBack(t, entries)
}

func TestWhatALargeStateSharesComesBackInEachPlace(t *testing.T) {
	type chapter struct {
		Pages []string
		Index map[int]string
	}
	page := strings.Repeat("x", largeState/4)
	pages, index := []string{page, "end"}, map[int]string{1: page}
	first, second := &chapter{pages, index}, &chapter{pages[:1], index}
	comesBack(t, map[string][]*chapter{"a": {first, first, second, first, nil, second}, "b": {{pages, nil}, second}})
	comesBack(t, map[int][]string{0: pages, 1: pages, 2: pages, 3: pages, 4: pages, 5: pages})
}

func TestAMemberThatIsSetOnlyInAnUnsavedFieldIsNotOmitted(t *testing.T) {
	type sprite struct {
		Name  string
		Frame int `json:"-"`
	}
	type Looks struct {
		Sprites [1]struct{ Body sprite } `json:",omitzero"`
	}
	type unit struct{ *Looks }
	is, looks := matryer.New(t), new(Looks)
	looks.Sprites[0].Body.Frame = 3
	is.Equal(captured(is, codecOf[unit](is), unit{looks})().Looks, &Looks{})
}

type counter struct{ empty int }

func (c *counter) Write(text []byte) (int, error) {
	if len(text) == 0 {
		c.empty++
	}
	return io.Discard.Write(text)
}

func TestALongTapeGivesItsWriterChancesToPause(t *testing.T) {
	is := matryer.New(t)
	encode, err := codecOf[[]hero](is).Capture(new(make([]hero, 10_000)), true)
	is.NoErr(err)
	var to counter
	is.NoErr(encode(&to))
	is.True(to.empty >= 10)
}

func TestSharedFloatsCountTowardsTheLimit(t *testing.T) {
	type chunk struct{ Density [32][32][32]float32 }
	is := matryer.New(t)
	_, err := codecOf[[]*chunk](is).Capture(new(slices.Repeat([]*chunk{new(chunk)}, 2048)), true)
	is.True(errors.Is(err, errTooLarge))
}

func TestAPlayedTapeHoldsOnlyOnePartOfEachReel(t *testing.T) {
	is := matryer.New(t)
	c := codecOf[[]float32](is)
	captured(is, c, make([]float32, 3*partLength))()
	is.True(c.previous.Load().numbers.length() <= partLength)
}

// checked has only a method to unmarshal, which counts its calls.
type checked string

var checks int

func (c *checked) UnmarshalText(text []byte) error {
	checks++
	*c = checked(text)
	return nil
}

func TestAValueWithOnlyAMethodToUnmarshalIsTriedOnceAndRecorded(t *testing.T) {
	is := matryer.New(t)
	c, state := codecOf[[]checked](is), slices.Repeat([]checked{"axe", "bow"}, 100)
	checks = 0
	back := captured(is, c, state)
	is.Equal(checks, 2)
	is.Equal(c.previous.Load().texts.length(), 200)
	is.Equal(back(), state)
}
