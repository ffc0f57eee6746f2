package codec

import (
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

// follow walks through what v refers to, which is not nil.
func (w *walk) follow(p *plan, v reflect.Value, depth int) (f *flaw) {
	to, before := reference{p, v.Pointer(), 0, depth}, w.size
	if p.kind != reflect.Pointer {
		to.length = v.Len()
	}
	if w.large != nil {
		if known, ok := w.large[to]; ok {
			if w.copying {
				v.Set(known.copy)
			}
			return w.count(1, known.size)
		}
	}
	switch w.hops++; {
	case w.hops > 2*format.MaxDepth, p.kind != reflect.Pointer && depth >= format.MaxDepth:
		f = tooDeep()
	case p.kind == reflect.Pointer:
		f = w.visitPointer(p, v, depth)
	case p.kind == reflect.Slice:
		f = w.visitSlice(p.elem(), v, depth+1)
	default:
		f = w.visitMap(p, v, depth+1)
	}
	if w.hops--; f != nil {
		return f.through(to)
	}
	if w.size > largeState && w.size-before > largePart {
		if w.large == nil {
			w.large = map[reference]walked{}
		}
		w.large[to] = walked{w.size - before, clone(v).Elem()}
	}
	return nil
}

// count adds n values of a size. It is called before they are copied.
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

func (w *walk) visitPointer(p *plan, v reflect.Value, depth int) *flaw {
	elem := p.elem()
	if elem.mayBeNull() && v.Elem().IsZero() {
		return flawed("points to a %s that is saved as null, so it would be read back as nil", elem.Type)
	}
	if f := w.count(1, elem.size); f != nil {
		return f
	}
	if w.copying {
		v.Set(clone(v.Elem()))
	}
	if p.inline {
		if f := w.checkEmbedded(elem, v.Elem()); f != nil {
			return f
		}
	}
	return w.visit(elem, v.Elem(), depth)
}

func (w *walk) visitSlice(elem *plan, v reflect.Value, depth int) *flaw {
	if f := w.count(v.Len(), elem.size+1); f != nil {
		return f
	}
	w.copySlice(v)
	return w.visitElements(elem, v, depth)
}

func (w *walk) copySlice(v reflect.Value) {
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
}
