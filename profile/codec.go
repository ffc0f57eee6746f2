package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"unicode/utf8"

	fastjson "github.com/goccy/go-json"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
)

// codec turns a game's state into JSON and back. goccy/go-json does so several
// times faster than encoding/json, and codec_test.go holds it to the same
// results.
type codec[T any] struct {
	Config[T]
	shape
}

func newCodec[T any](c Config[T]) (*codec[T], error) {
	shape, err := shapeOf(reflect.TypeFor[T]())
	return &codec[T]{c, shape}, err
}

func (c *codec[T]) encode() ([]byte, error) {
	state, err := c.Serialize()
	if err != nil {
		return nil, fmt.Errorf("in Serialize: %w", err)
	}
	// An encoder goes round a cycle a thousand times before it notices, which
	// for a large state takes more memory than a browser has.
	if c.mayLoop() {
		if err := locate(&state, true); err != nil {
			return nil, err
		}
	}
	data, err := marshal(&state) // Through a pointer, or methods with pointer receivers would be skipped.
	switch {
	case err != nil:
		return nil, cmp.Or(locate(&state, false), err)
	case c.isMissing(data):
		return nil, errors.New("the state is nil")
	case c.unbounded && !utf8.Valid(data):
		return nil, errors.New("a MarshalJSON method or RawMessage gave bytes that are not UTF-8")
	case c.unbounded:
		return data, format.CheckDepth(data)
	}
	return data, nil
}

func marshal(state any) ([]byte, error) {
	// Sorting a map's keys would cost more than encoding it.
	options := []fastjson.EncodeOptionFunc{fastjson.UnorderedMap(), fastjson.DisableHTMLEscape()}
	if runtime.GOARCH == "wasm" { // With no SIMD, one check of the whole text beats one of each string.
		data, err := fastjson.MarshalWithOption(state, append(options, fastjson.DisableNormalizeUTF8())...)
		if utf8.Valid(data) {
			return data, err
		}
	}
	return fastjson.MarshalWithOption(state, options...)
}

// isMissing catches the null that would decode into a zero state with no error.
func (c *codec[T]) isMissing(data []byte) bool {
	kind := reflect.TypeFor[T]().Kind()
	return string(data) == "null" && kind != reflect.Map && kind != reflect.Slice && kind != reflect.Interface
}

func (c *codec[T]) decode(data []byte, version int) (T, error) {
	var state, none T
	var err error
	switch {
	case version != c.Version:
		// A copy, because Migrate may change it, and the original may be stored.
		if state, err = c.Migrate(bytes.Clone(data), version); err != nil {
			err = fmt.Errorf("in Migrate from version %d: %w", version, err)
		}
	case c.isMissing(data):
		err = errors.New("its data is null")
	case c.needsCare(data), fastjson.Unmarshal(data, &state) != nil:
		// encoding/json has the last word on errors: goccy/go-json refuses math.MaxFloat32.
		state = none
		err = unmarshalExactly(data, &state)
	}
	if err != nil {
		return none, err
	}
	return state, nil
}

// needsCare reports whether data may hold a number that goccy/go-json would
// round. It parses a float32 as a float64 first, which spoils exactly one value.
func (c *codec[T]) needsCare(data []byte) bool {
	return c.untyped && hasLongNumber(data) || c.float32s && bytes.Contains(data, []byte("7.038531e-26"))
}

func (c *codec[T]) check(data []byte, version int) ([]string, error) {
	_, err := c.decode(data, version)
	return nil, err
}

func (c *codec[T]) load(data []byte, version int) ([]string, error) {
	state, err := c.decode(data, version)
	if err != nil {
		return nil, err
	}
	if err := c.Deserialize(state); err != nil {
		return nil, fmt.Errorf("in Deserialize: %w", err)
	}
	return nil, nil
}

// peek returns a Decoder that leaves the state in into.
func (c *codec[T]) peek(into *T) engine.Decoder {
	return func(data []byte, version int) (_ []string, err error) {
		*into, err = c.decode(data, version)
		return nil, err
	}
}

func (c *codec[T]) capture(bool) (engine.Encoder, error) {
	data, err := c.encode()
	return func(w io.Writer) error { _, err := w.Write(data); return err }, err
}
