package codec

import (
	stdjson "encoding/json"
	"reflect"

	"github.com/savekit/savekit/internal/format"
)

// A reference is what a pointer, slice or map refers to.
type reference struct {
	plan          *plan
	address       uintptr
	length, depth int
}

// walked is the outcome of following a reference: its size, and its place on the tape.
type walked struct{ size, place int }

// JSON repeats whatever is referred to twice, so a few dozen nodes can make
// terabytes. Once a state has proved large, the walk remembers its large parts
// and does not go through them again, which finds that out at once.
const largeState, largePart = format.MaxData / 16, 16 << 10

// maxHops ends a cycle that adds no level of JSON, as a pointer to itself does.
const maxHops = 2 * format.MaxDepth

// follow walks through what a pointer, slice or map refers to.
func (w *walk) follow(p *plan, v reflect.Value, depth int) (f *flaw) {
	if v.IsNil() {
		w.tape.addNumber(isNil)
		return nil
	}
	n, before, place := 0, w.size, w.tape.place()
	if p.kind != reflect.Pointer {
		n = v.Len()
	}
	if w.size > largeState {
		if known, ok := w.large[reference{p, v.Pointer(), n, depth}]; ok {
			w.tape.addRepeat(known.place)
			return w.count(1, known.size)
		}
	}
	w.tape.addNumber(int64(n))
	w.hops++
	switch f = w.count(n, 1); {
	case f != nil:
	case w.hops > maxHops:
		f = flawed("is past the limit: %w", errTooIndirect)
	case w.tape == nil && !w.blaming && p.safe && depth+p.maxLevels <= format.MaxDepth:
		// json/v2 will check it as it encodes it.
	case p.kind == reflect.Pointer:
		f = w.visitTarget(p.elem, v.Elem(), depth)
	case p.kind == reflect.Map:
		f = w.visitMap(p, v, depth+1)
	case p.elem.kind == reflect.Uint8 && p.elem.writes == byKind:
		f = w.visitList(p, v, n, depth) // It is saved as a string.
	default:
		f = w.visitList(p, v, n, depth+1)
	}
	w.hops--
	if f != nil {
		f.steps = append(f.steps, step{to: reference{p, v.Pointer(), n, 0}})
	} else if w.size > largeState && w.size-before > largePart {
		w.large[reference{p, v.Pointer(), n, depth}] = walked{w.size - before, place}
	}
	return f
}

// count adds n values of a size.
func (w *walk) count(n, size int) *flaw {
	if int64(w.size)+int64(n)*int64(size) > format.MaxData {
		return tooLarge()
	}
	w.size += n * size
	return nil
}

// clone returns a pointer to a shallow copy of v.
func clone(v reflect.Value) reflect.Value {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}

// visitTarget walks through what a pointer leads to.
func (w *walk) visitTarget(p *plan, v reflect.Value, depth int) *flaw {
	if p.leavesNoTrace(v) {
		return flawed("points to an empty %s, and would be read back as nil", p.Type)
	}
	return p.visit(w, p, v, depth)
}

// leavesNoTrace reports whether v is saved as null or, if it is embedded, as no member at all.
func (p *plan) leavesNoTrace(v reflect.Value) bool {
	if p.inline {
		for range p.saved(v) {
			return false
		}
		return len(p.members()) > 0
	}
	switch p.kind {
	case reflect.Interface:
		return v.IsNil() || planOf(v.Elem().Type()).leavesNoTrace(v.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Map, kindNumber:
		return (p.writes == byKind || p.Type == reflect.TypeFor[stdjson.RawMessage]()) && v.IsZero()
	}
	return false
}
