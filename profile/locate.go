package profile

import (
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/savekit/savekit/internal/format"
)

// locate says where a state has a NaN, an infinity or a cycle, which an encoder
// does not. With onlyCycles, it skips every part whose type rules them out.
func locate(state any, onlyCycles bool) error {
	if path, problem := search(reflect.ValueOf(state), 0, onlyCycles); problem != "" {
		return fmt.Errorf("state%.200s %s", path, problem)
	}
	return nil
}

func search(v reflect.Value, depth int, onlyCycles bool) (path, problem string) {
	if !v.IsValid() {
		return "", ""
	}
	plan := planFor(v.Type())
	if plan.marshals || onlyCycles && !plan.recursive {
		return "", ""
	}
	if depth++; depth > 4*format.MaxDepth { // One level may take an interface, a pointer and a struct.
		return "", "… contains itself, or nests too deeply"
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return "", fmt.Sprint("is ", f, ", which JSON cannot hold")
		}
	case reflect.Pointer, reflect.Interface:
		return search(v.Elem(), depth, onlyCycles)
	case reflect.Struct:
		for _, i := range plan.fields {
			if path, problem := search(v.Field(i), depth, onlyCycles); problem != "" {
				return "." + v.Type().Field(i).Name + path, problem
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if path, problem := search(v.Index(i), depth, onlyCycles); problem != "" {
				return fmt.Sprint("[", i, "]", path), problem
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if path, problem := search(entries.Value(), depth, onlyCycles); problem != "" {
				return fmt.Sprintf("[%#v]%s", entries.Key(), path), problem
			}
		}
	}
	return "", ""
}

// A plan is what search needs to know of a type.
type plan struct {
	marshals, recursive bool
	fields              []int // Those of a struct that are saved, and may be at fault.
}

var plans sync.Map

func planFor(t reflect.Type) *plan {
	if known, ok := plans.Load(t); ok {
		return known.(*plan)
	}
	shape, _ := shapeOf(t) // New has refused what it can see; the rest came in an interface.
	p := &plan{marshals: marshals(t), recursive: shape.recursive}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		field := t.Field(i)
		harmless := field.Type.Kind() <= reflect.Uintptr || field.Type.Kind() == reflect.String // Booleans and integers come first.
		if !harmless && field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous) {
			p.fields = append(p.fields, i)
		}
	}
	plans.Store(t, p)
	return p
}
