// Package codec turns a game's state into JSON and back, exactly or not at all.
//
// The JSON itself is read and written by json/v2, with the meaning that
// encoding/json gives it. This package knows where that would lose something.
// It makes a plan of each type, surveys the plan for fields that cannot be
// saved, and follows it through a state to check and copy the values.
package codec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

// A Codec encodes and decodes the states of one type. It is safe for
// concurrent use.
type Codec struct {
	plan   *plan
	survey *survey
	texts  atomic.Pointer[knownTexts] // Nil while a walk has them.
}

// New fails if JSON would lose part of a t, or could not read it back. The
// error names every such field.
func New(t reflect.Type) (*Codec, error) {
	c := &Codec{plan: planOf(t), survey: planOf(reflect.PointerTo(t)).survey()}
	if len(c.survey.problems) > 0 {
		name := cmp.Or(t.Name(), "state")
		return nil, errors.New(name + strings.Join(c.survey.problems, "\n"+name))
	}
	c.warm()
	return c, nil
}

// warm does now what would slow the first save: json/v2 studies a type when it
// first meets it, and a browser compiles a function when it is first called.
func (c *Codec) warm() {
	for p := range c.survey.seen {
		if p.kind == reflect.Struct && p.reads == byKind && !p.inline {
			_ = json.Unmarshal([]byte("{}"), reflect.New(p.Type).Interface(), lenient)
		}
	}
	type part struct {
		Text  string
		Parts []*part
	}
	sample := &[]any{part{"é", []*part{{}}}, []float64{0.5}, make([]int, 16), map[string]int{"": 1}, map[int]bool{1: true}}
	_, _ = walk{copying: true}.through(sample)
	_ = json.MarshalWrite(io.Discard, sample, writing)
}

// allowsNull reports whether null is a state. For most types it is a mistake,
// which would load as a new game with no error.
func (c *Codec) allowsNull() bool {
	kind := c.plan.Type.Kind()
	return kind == reflect.Map || kind == reflect.Slice || kind == reflect.Interface || c.plan.kind == kindNumber
}

// Capture returns a function that writes a state as compact JSON. The state is
// a pointer to a value of the codec's type, which Capture may overwrite; what
// that value refers to is only read. An error gives the path to its cause.
//
// If later is set, the function shares nothing with the state and calls none
// of the game's marshalling methods, and all errors have come from Capture,
// except that the JSON may still prove a little too long.
func (c *Codec) Capture(state any, later bool) (func(io.Writer) error, error) {
	if c.plan.kind == reflect.Pointer && reflect.ValueOf(state).Elem().IsNil() {
		return nil, errNil
	}
	var found findings
	if later || c.survey.needsWalk {
		var err error
		if found, err = c.walk(state, later && !c.survey.methods); err != nil {
			return nil, err
		}
	}
	found.methods = found.methods || c.survey.methods
	if !later || !found.methods {
		return func(w io.Writer) error { return c.encode(w, state, found) }, nil
	}
	var text recording
	if err := c.encode(&text, state, found); err != nil {
		return nil, err
	}
	return text.replay, nil
}

func (c *Codec) walk(state any, copying bool) (findings, error) {
	texts := cmp.Or(c.texts.Swap(nil), new(knownTexts))
	found, err := walk{copying: copying, texts: texts}.through(state)
	texts.rewind()
	c.texts.Store(texts)
	return found, err
}

// Decode reads data into state, a pointer to a zero value of the codec's type,
// and returns the paths of the members that the type has no place for. If
// defaults is not nil it is a second such pointer, to the values of members
// that data lacks.
func (c *Codec) Decode(data []byte, state, defaults any) (dropped []string, err error) {
	if string(data) == "null" && !c.allowsNull() {
		return nil, errors.New("its data is null")
	}
	v, numbers := reflect.ValueOf(state).Elem(), c.survey.numberOptions(data)
	if json.Unmarshal(data, state, strict, numbers) != nil {
		v.SetZero()
		if err := json.Unmarshal(data, state, lenient, numbers); err != nil {
			return nil, err
		}
		dropped = droppedFrom(data, c.plan)
	}
	if len(dropped) == 0 && defaults == nil {
		return nil, nil
	}
	saved := readOutline(newDecoder(data), c.plan, nil)
	if saved != nil && len(saved) == 0 && len(dropped) > 0 {
		return nil, fmt.Errorf("it is not a %s, which has none of its members: %.200s", c.plan.Type, strings.Join(dropped, ", "))
	}
	if defaults != nil {
		merged := reflect.ValueOf(defaults).Elem()
		c.plan.overlay(merged, v, saved)
		v.Set(merged)
	}
	return dropped, nil
}
