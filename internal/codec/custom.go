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
	w.meetsMethods()
	if raw, ok := v.Addr().Interface().(*stdjson.RawMessage); ok && !(&format.Gauge{Depth: depth}).Fits(*raw, format.MaxDepth) {
		return tooDeep() // Now, since json/v2 would recurse, and can overflow a browser's stack.
	}
	if p.writes == byKind {
		// A struct with only UnmarshalJSON is the usual way to set defaults, and too costly to try.
		if f := visitorOf(p.kind)(w, p, v, depth); f != nil || p.kind == reflect.Struct {
			return f
		}
	}
	if p.writes == p.reads && !w.blaming {
		return nil
	}
	back := reflect.New(p.Type)
	text, err := json.Marshal(v.Addr().Interface(), writing, respelling)
	if err == nil {
		err = json.Unmarshal(text, back.Interface(), lenient, exactNumbersAnywhere)
	}
	if err == nil && p.writes == p.reads {
		return nil
	}
	return checkReadBack(v, back.Elem(), err)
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
