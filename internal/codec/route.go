package codec

import (
	"reflect"

	"github.com/savekit/savekit/internal/format"
)

// A route is what a walk can know of a value from its type alone. An unfinished
// plan has the zero route, which promises nothing: that is right for a type that
// leads back to itself.
type route struct {
	visit visitor
	// An inert value holds only integers and bools, so there is nothing to check,
	// and assigning it copies all that is saved.
	inert bool
	// json/v2 writes a safe value exactly, or else fails, so it need not be checked
	// before it is encoded.
	safe      bool
	maxLevels int // How deeply the JSON of a safe value can nest.
	// The least that the JSON of a struct or an array nests, and its least size,
	// by its names and its inert parts alone.
	minLevels, minSize int
}

// A visitor walks through v, which lies inside depth levels of JSON.
type visitor func(w *walk, p *plan, v reflect.Value, depth int) *flaw

func routeOf(p *plan) (r route) {
	switch p.kind {
	case reflect.Struct:
		r = routeOfStruct(p)
	case reflect.Array:
		r = route{inert: p.elem.inert, safe: p.elem.safe, maxLevels: 1 + p.elem.maxLevels}
		if r.inert {
			r.minLevels, r.minSize = 1+min(p.Type.Len(), 1)*p.elem.minLevels, sizeOf(p.Type.Len(), 1+p.elem.minSize)
		}
	case reflect.Slice, reflect.Map:
		r = route{safe: p.elem.safe && (p.key == nil || p.key.safe && p.key.maxLevels == 0), maxLevels: 1 + p.elem.maxLevels}
	default:
		r = route{inert: p.kind <= reflect.Uintptr, safe: p.kind <= reflect.Float64 || p.kind == reflect.String}
	}
	r.visit = visitorOf(p.kind)
	if p.hasMethods() {
		r.visit, r.inert, r.safe = (*walk).visitCustom, false, false
	}
	return r
}

func routeOfStruct(p *plan) route {
	r := route{inert: true, safe: true}
	for _, f := range p.fields {
		r.safe, r.maxLevels = r.safe && f.safe && !f.optional && !f.quoted, max(r.maxLevels, f.maxLevels)
		if !f.omitEmpty && !f.omitZero && !f.inline {
			r.minSize += len(f.name) + len(`"":,`)
		}
		if f.inert && !f.optional {
			r.minLevels, r.minSize = max(r.minLevels, f.minLevels), sizeOf(1, r.minSize+f.minSize)
		} else {
			r.inert = false
		}
	}
	if !p.inline {
		r.minLevels, r.maxLevels, r.minSize = r.minLevels+1, r.maxLevels+1, r.minSize+len("{")
	}
	return r
}

// sizeOf returns the size of n values, or one just past the limit.
func sizeOf(n, size int) int { return int(min(float64(n)*float64(size), format.MaxData+1)) }

func visitorOf(kind reflect.Kind) visitor {
	switch kind {
	case reflect.String:
		return func(w *walk, _ *plan, v reflect.Value, _ int) *flaw { return w.checkText(v.String()) }
	case reflect.Float32, reflect.Float64:
		return func(w *walk, _ *plan, v reflect.Value, _ int) *flaw { return w.checkFloat(v.Float()) }
	case reflect.Struct:
		return (*walk).visitStruct
	case reflect.Array:
		return (*walk).visitArray
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return (*walk).follow
	case reflect.Interface:
		return (*walk).visitInterface
	case kindNumber:
		return (*walk).visitNumber
	case kindTime:
		return (*walk).visitTime
	}
	return func(w *walk, p *plan, v reflect.Value, _ int) *flaw { w.tape.addInert(p, v); return nil }
}
