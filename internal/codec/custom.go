package codec

import (
	stdjson "encoding/json"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/savekit/savekit/internal/format"
)

// meetsMethods notes that encoding will call the game's own code. That must see
// the state as it is now, so a tape is of no use.
func (w *walk) meetsMethods() { w.methods, w.tape = true, nil }

// visitCustom trusts a type with a matching pair of methods. If it has only
// one of the pair, it tries whether v can be read back.
func (w *walk) visitCustom(p *plan, v reflect.Value, depth int) *flaw {
	if raw, ok := v.Addr().Interface().(*stdjson.RawMessage); ok && !(&format.Gauge{Depth: depth}).Fits(*raw, format.MaxDepth) {
		return tooDeep() // Now, since json/v2 would recurse, and can overflow a browser's stack.
	}
	if p.writes != byKind {
		w.meetsMethods()
	} else if f := visitorOf(p.kind)(w, p, v, depth); f != nil || p.kind == reflect.Struct {
		return f // A struct with only UnmarshalJSON is the usual way to set defaults, and too costly to try.
	}
	if p.writes == p.reads && !w.blaming || w.hasTried(v) {
		return nil
	}
	options := writing
	if w.respell {
		options = json.JoinOptions(writing, respelling)
	}
	back := reflect.New(p.Type)
	text, err := json.Marshal(v.Addr().Interface(), options)
	if err == nil {
		err = json.Unmarshal(text, back.Interface(), lenient, p.survey().exact())
	}
	if err == nil && p.writes == p.reads {
		return nil
	}
	return checkReadBack(v, back.Elem(), err)
}

// hasTried reports whether the walk has met this very string, integer or bool
// before. Such a type is usually an enum, with few values and many uses.
func (w *walk) hasTried(v reflect.Value) bool {
	const most = 1024
	if v.Kind() > reflect.Uintptr && v.Kind() != reflect.String {
		return false
	}
	value := v.Interface()
	tried := w.tried[value]
	if !tried && len(w.tried) < most {
		w.tried[value] = true // If it fails, the walk ends.
	}
	return tried
}

// checkReadBack is given what reading v's JSON gave. It compares only strings,
// numbers and bools, since a larger value may rightly come back in another form.
func checkReadBack(v, back reflect.Value, err error) *flaw {
	switch {
	case err != nil:
		return flawed("could not be saved and read back: %w", err)
	case v.Kind() == reflect.String && back.String() != v.String():
		return flawed("is %.40q, and would be read back as %.40q", v.String(), back.String())
	case v.Kind() <= reflect.Float64 && back.Interface() != v.Interface():
		return flawed("is %v, and would be read back as %v", v, back)
	}
	return nil
}
