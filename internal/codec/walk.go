package codec

import (
	stdjson "encoding/json"
	"math"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/savekit/savekit/internal/format"
)

// A walk goes through a state once, to find what cannot be saved. If it is
// copying, it also replaces each pointer, slice and map with a copy before it
// enters it, so that the state ends up sharing only its strings.
type walk struct {
	findings
	copying bool
	blaming bool // Encoding has failed, so the game's methods are called to see which.
	size    int  // No more than the bytes of JSON so far.
	hops    int  // How many references lead to here.
	large   map[reference]walked

	// texts are the longer strings that the last walk found valid, in its order.
	// Most are still there at the next save, and to compare a string with itself
	// takes no time, where to check it would be most of the walk.
	texts     []string
	textCount int
}

// findings say how a state that has passed its walk must be encoded.
type findings struct {
	methods  bool // The game's own code will run.
	textKeys bool // Two keys of a map may give the same text.
	respell  bool // json/v2 alone would not write it exactly.
}

// through walks through the state that a pointer leads to.
func (w *walk) through(state any) error {
	v := reflect.ValueOf(state).Elem()
	w.large = map[reference]walked{}
	p := planOf(v.Type())
	return p.visit(w, p, v, 0).asError()
}

func (w *walk) visitNumber(_ *plan, v reflect.Value, _ int) *flaw {
	w.respell = true
	if v.Len() > 0 && !isNumber(v.String()) {
		return flawed("is %.40q, which is not a number", v.String())
	}
	return nil
}

func checkTime(v reflect.Value) *flaw {
	t := v.Addr().Interface().(*time.Time)
	if _, zone := t.Zone(); t.Year() < 0 || t.Year() > 9999 || zone%60 != 0 || max(zone, -zone) >= 24*60*60 {
		return flawed("is %v, and JSON holds only the years 0 to 9999, in zones of whole minutes", t)
	}
	return nil
}

func (w *walk) checkText(text string) *flaw {
	remember := len(text) >= 32 && w.copying && w.size < largeState // The bound is on the memory that stays in use.
	if remember && w.textCount == len(w.texts) {
		w.texts = append(w.texts, "")
	}
	if (!remember || w.texts[w.textCount] != text) && !utf8.ValidString(text) {
		return flawed("is %.40q, which is not UTF-8: use a []byte for binary data", text)
	}
	if remember {
		w.texts[w.textCount] = text
		w.textCount++
	}
	return w.count(1, len(text))
}

func checkFloat(f float64) *flaw {
	if math.IsNaN(f - f) { // It is for an infinity too.
		return flawed("is %v, which JSON cannot hold", f)
	}
	return nil
}

func (w *walk) visitStruct(p *plan, v reflect.Value, depth int) *flaw {
	if depth+p.levels > format.MaxDepth {
		return tooDeep()
	}
	if !p.inline {
		depth++
	}
	w.size += p.size
	for i := range p.stops {
		f := &p.stops[i]
		value := v.Field(f.declared.Index[0])
		if (f.omitEmpty || f.omitZero) && w.skips(f, value) {
			continue
		}
		if flaw := f.visit(w, f.plan, value, depth); flaw != nil {
			return flaw.in("." + f.declared.Name)
		}
	}
	return nil
}

// skips reports whether an optional field is left out of the JSON.
func (w *walk) skips(f *field, v reflect.Value) bool {
	w.methods = w.methods || f.asksIsZero && pointee(f.Type) != reflect.TypeFor[time.Time]()
	omitted, missed := f.omits(v)
	w.respell = w.respell || missed
	return omitted && !missed
}

func (w *walk) visitArray(p *plan, v reflect.Value, depth int) *flaw {
	return w.visitElements(p.elem, v, v.Len(), depth+1)
}

func (w *walk) visitElements(elem *plan, v reflect.Value, n, depth int) *flaw {
	if depth+min(n, 1)*elem.levels > format.MaxDepth {
		return tooDeep()
	}
	if elem.inert {
		return w.count(n, elem.size)
	}
	for i := range n {
		if f := elem.visit(w, elem, v.Index(i), depth); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (w *walk) visitInterface(_ *plan, v reflect.Value, depth int) *flaw {
	switch held := v.Interface().(type) {
	case nil, bool:
		return nil
	case float64:
		return checkFloat(held)
	case string:
		return w.checkText(held)
	}
	p, held := planOf(v.Elem().Type()), clone(v.Elem()).Elem()
	if problems := p.survey().problems; len(problems) > 0 {
		return flawed("holds a value that cannot be saved: %s%s", p.Type, problems[0])
	}
	f := w.count(1, 1)
	if f == nil {
		f = p.visit(w, p, held, depth)
	}
	if w.copying {
		v.Set(held)
	}
	return f
}

// visitCustom trusts a type with a matching pair of methods. If it has only
// one of the pair, it tries whether v can be read back.
func (w *walk) visitCustom(p *plan, v reflect.Value, depth int) *flaw {
	w.methods = true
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
		err = json.Unmarshal(text, back.Interface(), lenient, exactNumbers)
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
