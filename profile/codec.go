package profile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	states "github.com/savekit/savekit/internal/codec"
	"github.com/savekit/savekit/internal/engine"
)

// codec joins a game's callbacks to the JSON of its states.
type codec[T any] struct {
	Config[T]
	json interface { // A *states.Codec, except in the test that makes types as it runs.
		Capture(state any, later bool) (engine.Encoder, error)
		Decode(data []byte, state, defaults any) (dropped []string, err error)
	}
}

func newCodec[T any](c Config[T]) (*codec[T], error) {
	json, err := states.New(reflect.TypeFor[T]())
	return &codec[T]{c, json}, err
}

func (c *codec[T]) capture(later bool) (engine.Encoder, error) {
	state, err := c.Serialize()
	if err != nil {
		return nil, fmt.Errorf("in Serialize: %w", err)
	}
	return c.json.Capture(&state, later)
}

// decode returns the zero T with any error.
func (c *codec[T]) decode(data []byte, version int) (none T, dropped []string, err error) {
	var state T
	switch {
	case version != c.Version:
		state, err = c.migrate(data, version)
	case c.Defaults != nil:
		dropped, err = c.json.Decode(data, &state, new(c.Defaults()))
	default:
		dropped, err = c.json.Decode(data, &state, nil)
	}
	if err != nil {
		return none, nil, err
	}
	return state, dropped, nil
}

func (c *codec[T]) migrate(data []byte, version int) (T, error) {
	// A copy, because Migrate may change it, and the original may be stored.
	state, err := c.Migrate(bytes.Clone(data), version)
	if v := reflect.ValueOf(&state).Elem(); err == nil && v.Kind() == reflect.Pointer && v.IsNil() {
		err = errors.New("it returned nil")
	}
	if err != nil {
		err = fmt.Errorf("in Migrate from version %d: %w", version, err)
	}
	return state, err
}

func (c *codec[T]) check(data []byte, version int) ([]string, error) {
	_, dropped, err := c.decode(data, version)
	return dropped, err
}

func (c *codec[T]) load(data []byte, version int) ([]string, error) {
	state, dropped, err := c.decode(data, version)
	if err != nil {
		return nil, err
	}
	if err := c.Deserialize(state); err != nil {
		return nil, fmt.Errorf("in Deserialize: %w", err)
	}
	return dropped, nil
}

// peek returns a Decoder that leaves the state in into.
func (c *codec[T]) peek(into *T) engine.Decoder {
	return func(data []byte, version int) (dropped []string, err error) {
		*into, dropped, err = c.decode(data, version)
		return dropped, err
	}
}
