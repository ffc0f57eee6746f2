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

// walked is the outcome of following a reference: its size, and its copy.
type walked struct {
	size int
	copy reflect.Value
}

// JSON repeats whatever is referred to twice, so a few dozen nodes can make
// terabytes. Once a state has proved large, the walk remembers its large parts
// and does not go through them again, which finds that out at once.
const largeState, largePart = format.MaxData / 16, 16 << 10

// follow walks through what a pointer, slice or map refers to.
func (w *walk) follow(p *plan, v reflect.Value, depth int) (f *flaw) {
	if v.IsNil() {
		return nil
	}
	to, before := reference{p, v.Pointer(), 1, depth}, w.size
	if p.kind != reflect.Pointer {
		to.length = v.Len()
	}
	if w.size > largeState {
		if known, ok := w.large[to]; ok {
			if w.copying {
				v.Set(known.copy)
			}
			return w.count(1, known.size)
		}
	}
	w.hops++
	switch f = w.count(to.length, 1); {
	case f != nil:
	case w.hops > 2*format.MaxDepth:
		f = tooDeep()
	case !w.copying && !w.blaming && p.simple && depth+p.height <= format.MaxDepth:
	case p.kind == reflect.Pointer:
		f = w.visitPointer(p.elem, v, depth)
	case p.kind == reflect.Slice:
		f = w.visitSlice(p.elem, v, depth+1)
	default:
		f = w.visitMap(p, v, depth+1)
	}
	w.hops--
	if f != nil {
		to.depth = 0
		f.steps = append(f.steps, step{to: to})
	} else if w.size > largeState && w.size-before > largePart {
		w.large[to] = walked{w.size - before, clone(v).Elem()}
	}
	return f
}

// count adds n values of a size.
func (w *walk) count(n, size int) *flaw {
	if int64(w.size)+int64(n)*int64(size) > format.MaxData {
		return flawed("is past the limit: %w", errTooLarge)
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

func (w *walk) visitPointer(elem *plan, v reflect.Value, depth int) *flaw {
	if elem.leavesNoTrace(v.Elem()) {
		return flawed("points to an empty %s, and would be read back as nil", elem.Type)
	}
	if w.copying {
		v.Set(clone(v.Elem()))
	}
	return elem.visit(w, elem, v.Elem(), depth)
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

func (w *walk) visitSlice(elem *plan, v reflect.Value, depth int) *flaw {
	if elem.kind == reflect.Uint8 && elem.writes == byKind {
		depth-- // It is saved as a string.
	}
	switch n := v.Len(); {
	case !w.copying || n == 0:
	case n <= 8: // Growing a full slice moves it, with one allocation where MakeSlice takes two.
		v.SetCap(n)
		v.Grow(1)
	default:
		private := reflect.MakeSlice(v.Type(), n, n)
		reflect.Copy(private, v)
		v.Set(private)
	}
	return w.visitElements(elem, v, v.Len(), depth)
}
