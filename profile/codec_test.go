package profile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/matryer/is"
	"pgregory.net/rapid"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// The property tests are seeded; -rapid.seed and -rapid.checks vary them.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
	_ = flag.Set("rapid.nofailfile", "true")
}

type Scalars struct {
	B      bool
	I8     int8
	I64    int64 `json:"i64,string"`
	U16    uint16
	U64    uint64 `json:",omitempty"`
	F32    float32
	F64    float64
	Text   string `json:"text,omitempty"`
	Bytes  []byte
	Hidden int `json:"-"`
}

type tree struct {
	Scalars
	Pointer  *Scalars          `json:"p,omitempty"`
	Zero     Scalars           `json:",omitzero"`
	Array    [2]*int16         `json:"勇者"`
	ByName   map[string][]bool `json:"by name"`
	ByNumber map[int32]float64
	ByText   map[netip.Addr]uint8
	When     *time.Time
	Raw      json.RawMessage `json:",omitempty"`
	Any      any
	Children []*tree
}

var (
	texts  = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"<&>\u2028", "\x00\x1F\x7F\"\\/\b\f", "a\xFFb\xE2\x82", "🐉"}))
	floats = rapid.Custom(func(t *rapid.T) float64 {
		if rapid.IntRange(0, 99).Draw(t, "odd") == 50 {
			return rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e21, 1e-7}).Draw(t, "float")
		}
		return rapid.Float64().Draw(t, "float")
	})
)

func drawAny(t *rapid.T, depth int) any {
	switch rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind") {
	case 0:
		return nil
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return floats.Draw(t, "float")
	case 3:
		return texts.Draw(t, "text")
	case 4:
		return []any{drawAny(t, depth-1), drawAny(t, depth-1)}
	default:
		return map[string]any{rapid.String().Draw(t, "key"): drawAny(t, depth-1), "k": drawAny(t, depth-1)}
	}
}

func drawTree(t *rapid.T, depth int) *tree {
	v := &tree{
		Scalars:  rapid.Make[Scalars]().Draw(t, "scalars"),
		Pointer:  rapid.Make[*Scalars]().Draw(t, "pointer"),
		Array:    rapid.Make[[2]*int16]().Draw(t, "array"),
		ByName:   rapid.Make[map[string][]bool]().Draw(t, "names"),
		ByNumber: rapid.MapOfN(rapid.Int32(), floats, 0, 3).Draw(t, "numbers"),
		Any:      drawAny(t, 2),
	}
	v.Text, v.F32 = texts.Draw(t, "text"), float32(floats.Draw(t, "float")/1e280)
	if rapid.Bool().Draw(t, "more") {
		v.Zero.B, v.Raw = true, json.RawMessage(` [1, {"a" : "<"}]`)
		v.ByText = map[netip.Addr]uint8{netip.IPv6Loopback(): 1, netip.IPv4Unspecified(): 2}
		v.When = new(time.UnixMicro(rapid.Int64Range(0, 1<<52).Draw(t, "time")).UTC())
	}
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		v.Children = append(v.Children, drawTree(t, depth-1), nil)
	}
	return v
}

func standardEncode(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes()), err
}

// meaning ignores the order of a map's keys and the choice of escapes, but not
// the spelling of numbers.
func meaning(data []byte) (v any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil || !utf8.Valid(data) {
		return data
	}
	return v
}

// written returns the JSON that a state is saved as.
func written[T any](t *testing.T, state T) (data []byte, err error) {
	store := storage.InMemory()
	p, _ := holding(t, store, state)
	if err := p.Write("a"); err != nil {
		return nil, err
	}
	raw, _ := holding(t, store, json.RawMessage(nil))
	return raw.Peek("a")
}

// having returns a profile whose slot "a" holds data.
func having[T any](t *testing.T, data string, options ...func(*profile.Config[T])) (*profile.Profile[T], *T) {
	t.Helper()
	p, state := holding(t, storage.InMemory(), *new(T), options...)
	is.New(t).NoErr(errOf(p.Adopt("a", json.RawMessage(data), 1, someTime)))
	return p, state
}

func TestEncodingAgreesWithEncodingJSON(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		v := drawTree(t, 2)
		got, err := written(outer, v)
		want, wantErr := standardEncode(v)
		if bytes.Contains(want, []byte(`a\ufffdb`)) {
			wantErr = errors.New("encoding/json changed a string")
		}
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(meaning(got), meaning(want)) {
			t.Fatalf("got  %s, %v\nwant %s, %v", got, err, want, wantErr)
		}
	})
}

// splices turn a sound text into one with a wrong type, an
// overflow, an odd escape or an unknown, repeated or wrongly cased name.
var splices = []string{
	"", "", " ", "-", "0", ".5", "e9", "99999", "null", "true",
	`\ud800`, `\u00e9`, `"i8":5,`, `"I8":1.0,`, `"Any":[],`, `"new":{"a":[1,"]"]},`, `"p":null,`, `"Bytes":"*",`, `"Children":[{}],`,
}

func TestDecodingAgreesWithEncodingJSON(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		sound, err := standardEncode(drawTree(t, 1))
		if err != nil {
			sound = []byte(`{"F64":1}`)
		}
		for range 20 {
			at := rapid.IntRange(0, len(sound)).Draw(t, "at")
			if rapid.Bool().Draw(t, "at a name") {
				at = bytes.LastIndexAny(sound[:at], "{,") + 1
			}
			cut := min(at+rapid.IntRange(0, 1).Draw(t, "cut"), len(sound))
			text := bytes.Join([][]byte{sound[:at], sound[cut:]}, []byte(rapid.SampledFrom(splices).Draw(t, "splice")))

			var compact bytes.Buffer
			if json.Compact(&compact, text) != nil || !utf8.Valid(text) || !bytes.Contains(text, []byte(`"F64"`)) {
				continue // It would never get as far as being decoded, or is another type's.
			}
			var want tree
			wantErr := json.Unmarshal(compact.Bytes(), &want)
			if bad, ok := errors.AsType[*json.UnmarshalTypeError](wantErr); ok && strings.HasSuffix(bad.Field, "Any") {
				continue // A number beyond a float64, which savekit loads as a json.Number.
			}
			p, _ := holding(outer, storage.InMemory(), tree{})
			_, err := p.Adopt("a", text, 1, someTime)
			got, peekErr := p.Peek("a")
			err = errors.Join(err, peekErr)
			if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(rounded(&got), &want) {
				t.Fatalf("%q\ngot  %+v, %v\nwant %+v, %v", text, got, err, want, wantErr)
			}
		}
	})
}

// rounded undoes a difference that is meant: exact integers in an interface.
func rounded(v *tree) *tree {
	var round func(any) any
	round = func(v any) any {
		switch v := v.(type) {
		case int64:
			return float64(v)
		case uint64:
			return float64(v)
		case json.Number:
			f, _ := v.Float64()
			return f
		case []any:
			for i := range v {
				v[i] = round(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = round(v[key])
			}
		}
		return v
	}
	if v != nil {
		v.Any = round(v.Any)
		for _, child := range v.Children {
			rounded(child)
		}
	}
	return v
}
