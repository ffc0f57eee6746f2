// Package codec turns a game's state into JSON and back, exactly or not at all.
//
// json/v2 reads and writes the JSON, with the meaning that encoding/json gives
// it. This package knows where that would lose something. It makes a plan of
// each type, surveys the plan for fields that cannot be saved, and walks through
// each state by the plan, to check and record its values.
package codec

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/savekit/savekit/internal/host"
)

// A Codec encodes and decodes the states of one type. It is safe for
// concurrent use.
type Codec struct {
	*survey
	plan *plan
	// allowsNull is false where null would load as a new game, with no error.
	allowsNull bool
	previous   atomic.Pointer[tape] // It lends the next one its memory and its checked strings.
}

// New fails if JSON would lose part of a t, or could not read it back. The
// error names every such field.
func New(t reflect.Type) (*Codec, error) {
	c := &Codec{survey: planOf(reflect.PointerTo(t)).survey(), plan: planOf(t)}
	if name := cmp.Or(t.Name(), "state"); len(c.problems) > 0 {
		return nil, errors.New(name + strings.Join(c.problems, "\n"+name))
	}
	c.allowsNull = t.Kind() == reflect.Map || t.Kind() == reflect.Slice || t.Kind() == reflect.Interface || c.plan.kind == kindNumber

	// A browser compiles each function as it is first called, which would slow the first save.
	sample := []any{&struct{ Texts []string }{[]string{"é"}}, make([]float64, 16), map[string]int{"": 1}, map[int]int{1: 1}}
	encode, err := c.Capture(&sample, true)
	if err != nil {
		return nil, err
	}
	return c, encode(io.Discard)
}

// Capture returns a function that writes a state as compact JSON, and may be
// called once. The state is a pointer to a value of the codec's type. An error
// gives the path to its cause.
//
// If later is set, the function shares nothing with the state and calls none of
// the game's methods, and it can fail only by writing a little too much. It
// writes often, if only an empty piece, so that its writer can pause.
func (c *Codec) Capture(state any, later bool) (func(io.Writer) error, error) {
	if v := reflect.ValueOf(state).Elem(); v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errNil
	}
	w := new(walk)
	if later {
		previous := cmp.Or(c.previous.Swap(nil), new(tape))
		w.tape, w.valid = previous.next(), previous.texts.last
	}
	if err := w.through(state); err != nil {
		return nil, err
	}
	found := w.findings
	switch {
	case !later:
		return func(to io.Writer) error { return c.encode(to, state, found) }, nil
	case w.tape == nil:
		var text bytes.Buffer
		err := c.encode(&text, state, found)
		return func(to io.Writer) error { return writePieces(to, text.Bytes()) }, err
	case w.size < largeState: // A large tape is not worth the memory that it would hold.
		c.previous.Store(w.tape)
	}
	p := planOf(reflect.TypeOf(state).Elem())
	return func(to io.Writer) error {
		private := w.tape.play(p, func() { _, _ = to.Write(nil) })
		w.tape = nil
		host.CollectAfter(w.size)
		return c.encode(to, private, found)
	}, nil
}
