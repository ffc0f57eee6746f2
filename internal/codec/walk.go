package codec

import (
	"cmp"
	"math"
	"reflect"
	"time"

	"github.com/savekit/savekit/internal/format"
)

// A walk goes through a state once, to find what cannot be saved. If it is
// copying, it also replaces each pointer, slice and map with a copy before it
// enters it, so that the state ends up sharing only its strings.
type walk struct {
	findings
	copying bool
	blaming bool        // Encoding has failed, so the game's methods are called to see which.
	size    int         // No more than the bytes of JSON so far.
	hops    int         // How many references lead to here.
	texts   *knownTexts // It may be nil.
	large   map[reference]walked
}

// findings say how a state that has passed its walk must be encoded.
type findings struct {
	methods  bool // The game's own code will run.
	textKeys bool // Two keys of a map may give the same text.
	respell  bool // json/v2 alone would not write it exactly.
}

// through walks through the state that a pointer leads to.
func (w walk) through(state any) (findings, error) {
	v := reflect.ValueOf(state).Elem()
	p := planOf(v.Type())
	if f := cmp.Or(w.count(1, p.size), w.visit(p, v, 0)); f != nil {
		return findings{}, f.asError()
	}
	return w.findings, nil
}

// visit walks through v, which lies inside depth levels of JSON. The caller has
// counted p.size.
func (w *walk) visit(p *plan, v reflect.Value, depth int) *flaw {
	if depth+p.levels > format.MaxDepth {
		return tooDeep()
	}
	if p.hasMethods() {
		return w.visitCustom(p, v, depth)
	}
	return w.visitKind(p, v, depth)
}

func (w *walk) visitKind(p *plan, v reflect.Value, depth int) *flaw {
	switch p.kind {
	case reflect.String:
		return w.checkText(v.String())
	case reflect.Float32, reflect.Float64:
		return w.checkFloat(v.Float())
	case reflect.Struct:
		return w.visitFields(p, v, depth)
	case reflect.Array:
		return w.visitElements(p.elem(), v, depth+1)
	case reflect.Interface:
		private, f := w.visitAny(v.Interface(), depth)
		if private != nil {
			v.Set(reflect.ValueOf(private))
		}
		return f
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return nil
		}
		return w.follow(p, v, depth)
	case kindBytes:
		return w.visitBytes(v, v.Len()+v.Len()/3) // Base64.
	case kindRaw:
		return w.visitRaw(v, depth)
	case kindNumber:
		return w.checkNumber(v.String())
	case kindTime:
		return w.checkTime(v.Addr().Interface().(*time.Time))
	}
	return nil
}

func (w *walk) checkText(text string) *flaw {
	if w.size += len(text); w.size > format.MaxData {
		return tooLarge()
	}
	if !w.texts.valid(text, w.size) {
		return flawed("is %.40q, which is not UTF-8: use a []byte for binary data", text)
	}
	return nil
}

func (*walk) checkFloat(f float64) *flaw {
	if math.IsNaN(f - f) { // It is for an infinity too.
		return flawed("is %v, which JSON cannot hold", f)
	}
	return nil
}

func (w *walk) visitFields(p *plan, v reflect.Value, depth int) *flaw {
	if !p.inline {
		depth++
	}
	for i := range p.fields {
		f := &p.fields[i]
		if f.inert && !f.asksIsZero {
			continue
		}
		value := v.Field(f.index)
		if f.omits() {
			w.methods = w.methods || f.asksGame()
			if f.omitted(value) {
				if !f.missed(value) {
					continue
				}
				w.respell = true
			}
		}
		if flaw := w.visit(f.plan, value, depth); flaw != nil {
			return flaw.in("." + f.declared.Name)
		}
	}
	return nil
}

func (w *walk) visitElements(elem *plan, v reflect.Value, depth int) *flaw {
	n := v.Len()
	if elem.inert {
		n = min(n, 1) // One stands for all, since only its depth can be wrong.
	}
	for i := range n {
		if flaw := w.visit(elem, v.Index(i), depth); flaw != nil {
			return flaw.at(i)
		}
	}
	return nil
}
