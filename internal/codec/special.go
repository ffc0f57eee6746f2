package codec

import (
	"encoding"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// These are the steps of a walk for values that their kind alone does not describe.

// visitCustom trusts a type with a matching pair of methods. If it has only
// one of the pair, it tries whether v can be read back.
func (w *walk) visitCustom(p *plan, v reflect.Value, depth int) *flaw {
	w.methods = true
	w.respell = w.respell || p.mayBorrowAppendText()
	if p.writes == byKind {
		// A struct with only UnmarshalJSON is the usual way to set defaults, and too costly to try.
		if f := w.visitKind(p, v, depth); f != nil || p.kind == reflect.Struct {
			return f
		}
	}
	if p.writes == p.reads && !w.blaming {
		return nil
	}
	text, err := json.Marshal(v.Addr().Interface(), writing, respelling)
	if err != nil {
		return flawed("could not be marshalled: %w", err)
	}
	if p.writes == p.reads {
		return nil
	}
	back := reflect.New(p.Type)
	switch err := json.Unmarshal(text, back.Interface(), lenient, exactNumbers); {
	case err != nil:
		return flawed("has one marshalling method without its counterpart, and could not be read back: %w", err)
	case p.kind == reflect.String && back.Elem().String() != v.String():
		return flawed("is %.40q, and would be read back as %.40q", v.String(), back.Elem().String())
	}
	return nil
}

// mayBorrowAppendText reports whether a struct may have its own MarshalText and
// the AppendText of a type that it embeds, which json/v2 would prefer.
func (p *plan) mayBorrowAppendText() bool {
	if p.writes != byText || p.kind != reflect.Struct {
		return false
	}
	for i := range p.Type.NumField() {
		if p.Type.Field(i).Anonymous {
			return has[encoding.TextAppender](p.Type) && has[encoding.TextMarshaler](p.Type)
		}
	}
	return false
}

func (w *walk) visitBytes(v reflect.Value, size int) *flaw {
	f := w.count(1, size)
	if f == nil {
		w.copySlice(v)
	}
	return f
}

func (w *walk) visitRaw(v reflect.Value, depth int) *flaw {
	switch text := jsontext.Value(v.Bytes()); {
	case !(&gauge{depth: depth}).fits(text): // First, since IsValid recurses and can overflow a browser's stack.
		return tooDeep()
	case text != nil && !text.IsValid(jsontext.AllowDuplicateNames(true)):
		return flawed("is not valid JSON in UTF-8")
	}
	return w.visitBytes(v, v.Len())
}

func (w *walk) checkNumber(text string) *flaw {
	if w.respell = true; text != "" && !isNumber(jsontext.Value(text)) {
		return flawed("is %.40q, which is not a number", text)
	}
	return nil
}

func (w *walk) checkTime(t *time.Time) *flaw {
	if hasOddZone(t) {
		w.respell, t = true, new(t.UTC())
	}
	if year := t.Year(); year < 0 || year > 9999 {
		return flawed("is in the year %d, which JSON cannot hold", year)
	}
	return nil
}

// hasOddZone reports whether a time must be saved in UTC, since JSON cannot hold
// its zone. Before about 1900 most zones were not a whole number of minutes.
func hasOddZone(t *time.Time) bool {
	_, offset := t.Zone()
	return offset%60 != 0 || max(offset, -offset) >= 24*60*60
}

func (w *walk) checkKey(key reflect.Value, hasTextMethods bool) *flaw {
	if hasTextMethods {
		w.methods, w.textKeys = true, true
		w.respell = w.respell || planOf(key.Type()).mayBorrowAppendText()
	}
	if key.Kind() != reflect.String {
		return nil
	}
	if hasTextMethods { // Such a key is written as it is, but read by UnmarshalText.
		back := reflect.New(key.Type())
		if reader, ok := back.Interface().(encoding.TextUnmarshaler); ok {
			if reader.UnmarshalText([]byte(key.String())) != nil || back.Elem().String() != key.String() {
				return flawed("is %.40q, which UnmarshalText would not read back", key.String())
			}
		}
	}
	return w.checkText(key.String())
}

// checkEmbedded makes sure that v, a struct behind an embedded pointer, has a
// member in the JSON. Without one the pointer would be read back as nil.
func (w *walk) checkEmbedded(p *plan, v reflect.Value) *flaw {
	canShow := len(p.members()) == 0 // There is nothing to lose.
	for _, m := range p.members() {
		if value, err := v.FieldByIndexErr(m.path); err == nil {
			if !m.omitted(value) {
				return nil
			}
			canShow = canShow || !m.custom || m.missed(value)
		}
	}
	if !canShow {
		return flawed("has no member to save, and would be read back as nil: give it a name")
	}
	w.respell = true
	return nil
}
