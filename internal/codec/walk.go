package codec

import (
	"math"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/savekit/savekit/internal/format"
)

// A walk goes through a state once, to find what cannot be saved. If it has a
// tape, it also records the state.
type walk struct {
	findings
	tape    *tape
	blaming bool // Encoding has failed, so the game's methods are called to see which.
	size    int  // No more than the bytes of JSON so far.
	hops    int  // How many references lead to here.
	large   map[reference]walked
	tried   map[any]bool

	// valid are strings from the previous tape, whose memory this one may be
	// overwriting. Most are still in their place at the next save, and to compare a
	// string with itself is quicker than to check it.
	valid []string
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
	w.large, w.tried = map[reference]walked{}, map[any]bool{}
	p := planOf(v.Type())
	return p.visit(w, p, v, 0).asError()
}

func (w *walk) checkText(text string) *flaw {
	known := w.tape != nil && len(w.tape.texts.last) < len(w.valid) && w.valid[len(w.tape.texts.last)] == text
	if !known && !utf8.ValidString(text) {
		return flawed("is %.40q, which is not UTF-8: use a []byte for binary data", text)
	}
	w.tape.addText(text)
	if len(text) > format.MaxData-w.size {
		return tooLarge()
	}
	w.size += len(text)
	return nil
}

func isFinite(f float64) bool { return !math.IsNaN(f - f) }

func (w *walk) checkFloat(f float64) *flaw {
	if !isFinite(f) {
		return flawed("is %v, which JSON cannot hold", f)
	}
	w.tape.addNumber(int64(math.Float64bits(f)))
	return nil
}

func (w *walk) visitNumber(_ *plan, v reflect.Value, _ int) *flaw {
	w.respell = true
	if v.Len() > 0 && !isNumber(v.String()) {
		return flawed("is %.40q, which is not a number", v.String())
	}
	w.tape.addText(v.String())
	return nil
}

func (w *walk) visitTime(_ *plan, v reflect.Value, _ int) *flaw {
	t := v.Addr().Interface().(*time.Time)
	if _, zone := t.Zone(); t.Year() < 0 || t.Year() > 9999 || zone%60 != 0 || max(zone, -zone) >= 24*60*60 {
		return flawed("is %v, and JSON holds only the years 0 to 9999, in zones of whole minutes", t)
	}
	w.tape.addOther(v)
	return nil
}

func (w *walk) visitStruct(p *plan, v reflect.Value, depth int) *flaw {
	if depth+p.minLevels > format.MaxDepth {
		return tooDeep()
	}
	if !p.inline {
		depth++
	}
	for i := range p.fields {
		var flaw *flaw
		f := &p.fields[i]
		switch {
		case f.optional:
			flaw = w.visitOptional(f, v.Field(f.index), depth)
		case f.inert && w.tape == nil:
		case f.inert:
			w.tape.addInert(f.plan, v.Field(f.index))
		case f.kind == reflect.String && !f.hasMethods(): // The commonest, so it is spared a call.
			flaw = w.checkText(v.Field(f.index).String())
		default:
			flaw = f.visit(w, f.plan, v.Field(f.index), depth)
		}
		if flaw != nil {
			return flaw.in("." + f.declared.Name)
		}
	}
	if w.size += p.minSize; w.size > format.MaxData {
		return tooLarge()
	}
	return nil
}

func (w *walk) visitOptional(f *field, v reflect.Value, depth int) *flaw {
	if f.asksIsZero && pointee(f.Type) != reflect.TypeFor[time.Time]() {
		w.meetsMethods()
	}
	omitted, missed := f.omits(v)
	saved := !omitted || missed
	w.respell = w.respell || missed
	w.tape.addBool(saved)
	if !saved {
		return nil
	}
	if f.hidesFields {
		w.tape = nil // The copy would lack those fields, and so might be zero and be omitted.
	}
	return f.visit(w, f.plan, v, depth)
}

func (w *walk) visitArray(p *plan, v reflect.Value, depth int) *flaw {
	if f := w.count(v.Len(), 1); f != nil {
		return f
	}
	return w.visitList(p, v, v.Len(), depth+1)
}

// visitList walks through the n elements of an array or a slice.
func (w *walk) visitList(p *plan, v reflect.Value, n, depth int) *flaw {
	elem := p.elem
	if depth > format.MaxDepth || elem.inert && n > 0 && depth+elem.minLevels > format.MaxDepth {
		return tooDeep()
	}
	if elem.inert {
		f := w.count(n, elem.minSize)
		if f == nil {
			w.tape.addInert(p, v)
		}
		return f
	}
	for i := range n {
		if f := elem.visit(w, elem, v.Index(i), depth); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (w *walk) visitInterface(_ *plan, v reflect.Value, depth int) *flaw {
	// The commonest values cannot change, so they are recorded as they are.
	switch held := v.Interface().(type) {
	case nil, bool, int:
		w.tape.addOther(v)
		return nil
	case float64:
		if isFinite(held) {
			w.tape.addOther(v)
			return nil
		}
	case string:
		if utf8.ValidString(held) {
			w.tape.addOther(v)
			return w.count(1, len(held))
		}
	}
	p := planOf(v.Elem().Type())
	if problems := p.survey().problems; len(problems) > 0 {
		return flawed("holds a value that cannot be saved: %s%s", p.Type, problems[0])
	}
	if f := w.count(1, 1); f != nil {
		return f
	}
	w.tape.addOther(reflect.ValueOf(p))
	return p.visit(w, p, clone(v.Elem()).Elem(), depth)
}
