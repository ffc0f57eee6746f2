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
	// An inert value has nothing to check, and assigning one copies it.
	inert bool
	// json/v2 writes a simple value exactly, or else fails, so it need not be
	// checked before it is encoded.
	simple bool
	height int // How deeply a simple value can nest.
	// How deeply the JSON of a struct or an array nests, and its least size, by
	// its names and its inert parts alone.
	levels, size int
	// Of a struct: whether a member is omitted may depend on fields that are not saved.
	omitsWhole bool
}

// A visitor walks through v, which lies inside depth levels of JSON.
type visitor func(w *walk, p *plan, v reflect.Value, depth int) *flaw

func routeOf(p *plan) (r route) {
	switch p.kind {
	case reflect.Struct:
		r = routeOfStruct(p)
	case reflect.Array:
		r = route{inert: p.elem.inert, simple: p.elem.simple, height: 1 + p.elem.height}
		if r.inert {
			r.levels, r.size = 1+p.elem.levels, sizeOf(p.Type.Len(), 1+p.elem.size)
		}
	case reflect.Slice, reflect.Map:
		r = route{simple: p.elem.simple && (p.key == nil || p.key.simple && p.key.height == 0), height: 1 + p.elem.height}
	default:
		r = route{inert: p.kind <= reflect.Uintptr, simple: p.kind <= reflect.Float64 || p.kind == reflect.String}
	}
	r.visit = visitorOf(p.kind)
	if p.hasMethods() {
		r.visit, r.inert, r.simple = (*walk).visitCustom, false, false
	}
	return r
}

func routeOfStruct(p *plan) route {
	r := route{inert: true, simple: true}
	for _, f := range p.fields {
		r.simple, r.height = r.simple && f.simple && !f.optional && !f.quoted, max(r.height, f.height)
		if !f.omitEmpty && !f.omitZero && !f.inline {
			r.size += len(f.name) + len(`"":,`)
		}
		r.omitsWhole = r.omitsWhole || f.omitZero && (f.kind == reflect.Struct || f.kind == reflect.Array) || f.inline && f.omitsWhole
		if f.inert && !f.optional {
			r.levels, r.size = max(r.levels, f.levels), sizeOf(1, r.size+f.size)
		} else {
			r.inert = false
		}
	}
	if !p.inline {
		r.levels, r.height = r.levels+1, r.height+1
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
		return func(w *walk, p *plan, v reflect.Value, depth int) *flaw { return w.visitList(p, v, v.Len(), depth+1) }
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
