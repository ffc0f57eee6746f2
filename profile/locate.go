package profile

import (
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/savekit/savekit/internal/format"
)

// A search looks through a state for a NaN, an infinity or a cycle, and says
// where it is, which an encoder does not.
type search struct {
	onlyCycles bool // It skips every part whose type rules them out.
	probes     map[reflect.Type]*probe
}

// A probe is where to look in values of one type. A nil one finds nothing.
type probe struct {
	parts []*probe // For each field of a struct, or for the element of anything else.
}

func locate(state any, onlyCycles bool) error {
	s, v := search{onlyCycles, map[reflect.Type]*probe{}}, reflect.ValueOf(state)
	if f := s.in(v, s.probeFor(v.Type()), 0); f != nil {
		return fmt.Errorf("state%.200s %s", f.path, f.problem)
	}
	return nil
}

func (s *search) probeFor(t reflect.Type) *probe {
	if p, known := s.probes[t]; known {
		return p
	}
	s.probes[t] = nil
	if s.onlyCycles && !mayLoop(t) || marshals(t) {
		return nil
	}
	p := new(probe)
	s.probes[t] = p
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		p.parts = []*probe{s.probeFor(t.Elem())}
	case reflect.Struct:
		p.parts = make([]*probe, t.NumField())
		for field := range t.Fields() {
			if field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous) {
				p.parts[field.Index[0]] = s.probeFor(field.Type)
			}
		}
	}
	return p
}

var looping sync.Map // What mayLoop has answered.

func mayLoop(t reflect.Type) bool {
	answer, known := looping.Load(t)
	if !known {
		// A type that came in an interface may be one that New would have refused.
		shape, err := shapeOf(t)
		answer = err != nil || shape.mayLoop()
		looping.Store(t, answer)
	}
	return answer.(bool)
}

type flaw struct{ path, problem string }

func (s *search) in(v reflect.Value, p *probe, depth int) *flaw {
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
		if v = v.Elem(); v.IsValid() && (!s.onlyCycles || v.Kind() >= reflect.Array && v.Kind() != reflect.String) {
			return s.in(v, s.probeFor(v.Type()), depth)
		}
	case reflect.Pointer:
		return s.in(v.Elem(), p.parts[0], depth)
	case reflect.Struct:
		for i, part := range p.parts {
			if part == nil {
				continue
			}
			if f := s.in(v.Field(i), part, depth); f != nil {
				return &flaw{"." + v.Type().Field(i).Name + f.path, f.problem}
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if f := s.in(v.Index(i), p.parts[0], depth); f != nil {
				return &flaw{fmt.Sprint("[", i, "]", f.path), f.problem}
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if f := s.in(entries.Value(), p.parts[0], depth); f != nil {
				return &flaw{fmt.Sprintf("[%#v]%s", entries.Key(), f.path), f.problem}
			}
		}
	}
	return nil
}
