package profile

import (
	"fmt"
	"math"
	"reflect"

	"github.com/savekit/savekit/internal/format"
)

// A probe searches values of one type for a NaN, an infinity or a cycle, and
// says where it is, which an encoder does not. A nil probe finds nothing.
type probe struct {
	parts []*probe // For each field of a struct, or for the element of anything else.
	set   probes   // For what an interface turns out to hold.
}

type probes map[reflect.Type]*probe

// of returns the probe for a type. With onlyCycles it skips every part whose
// type rules them out, and interfaces, and is then safe for concurrent use.
func (set probes) of(t reflect.Type, onlyCycles bool) *probe {
	if p, known := set[t]; known || marshals(t) {
		return p
	}
	if onlyCycles {
		if shape, _ := shapeOf(t); !shape.recursive { // New has returned any error.
			return nil
		}
	}
	p := &probe{set: set}
	set[t] = p
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		p.parts = []*probe{set.of(t.Elem(), onlyCycles)}
	case reflect.Struct:
		p.parts = make([]*probe, t.NumField())
		for field := range t.Fields() {
			if field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous) {
				p.parts[field.Index[0]] = set.of(field.Type, onlyCycles)
			}
		}
	}
	return p
}

func (p *probe) locate(state any) error {
	if f := p.search(reflect.ValueOf(state), 0); f != nil {
		return fmt.Errorf("state%.200s %s", f.path, f.problem)
	}
	return nil
}

type flaw struct{ path, problem string }

func (p *probe) search(v reflect.Value, depth int) *flaw {
	if p == nil || !v.IsValid() {
		return nil
	}
	if depth++; depth > 4*format.MaxDepth { // One level may take an interface, a pointer and a struct.
		return &flaw{problem: "… contains itself, or nests too deeply"}
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return &flaw{problem: fmt.Sprint("is ", f, ", which JSON cannot hold")}
		}
	case reflect.Interface:
		if !v.IsNil() {
			return p.set.of(v.Elem().Type(), false).search(v.Elem(), depth)
		}
	case reflect.Pointer:
		return p.parts[0].search(v.Elem(), depth)
	case reflect.Struct:
		for i, part := range p.parts {
			if part == nil {
				continue
			}
			if f := part.search(v.Field(i), depth); f != nil {
				return &flaw{"." + v.Type().Field(i).Name + f.path, f.problem}
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if f := p.parts[0].search(v.Index(i), depth); f != nil {
				return &flaw{fmt.Sprint("[", i, "]", f.path), f.problem}
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if f := p.parts[0].search(entries.Value(), depth); f != nil {
				return &flaw{fmt.Sprintf("[%#v]%s", entries.Key(), f.path), f.problem}
			}
		}
	}
	return nil
}
