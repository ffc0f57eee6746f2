package profile

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A shape says which checks a type's JSON needs at run time.
type shape struct {
	unbounded bool // The type sets no limit on its nesting, or makes its own JSON.
	recursive bool // It holds itself.
	untyped   bool // It holds an empty interface.
	float32s  bool // It holds a float32.
}

func (s shape) mayLoop() bool { return s.recursive || s.untyped }

// shapeOf fails if JSON would lose part of a t, or could not read it back.
func shapeOf(t reflect.Type) (shape, error) {
	w := typeWalk{open: map[place]bool{}}
	err := w.visit(place{t, false}, t.String())
	return w.shape, err
}

type typeWalk struct {
	shape
	open map[place]bool // True while a place is being visited, false after.
}

// A place is a type, and whether its values are part of a map's value. Those
// have no address, so JSON skips their pointer methods.
type place struct {
	reflect.Type
	inMap bool
}

func (w *typeWalk) visit(p place, path string) error {
	if open, seen := w.open[p]; seen {
		w.recursive = w.recursive || open
		w.unbounded = w.unbounded || open
		return nil
	}
	w.open[p] = true
	defer func() { w.open[p] = false }()

	t := p.Type
	if marshals(t) {
		if p.inMap && !t.Implements(reflect.TypeFor[json.Marshaler]()) && !t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
			return fmt.Errorf("%s has methods that JSON skips in a map's value: make it a *%s", path, t)
		}
		w.unbounded = w.unbounded || t != reflect.TypeFor[time.Time]()
		return checkMarshaler(t, path)
	}
	switch t.Kind() {
	case reflect.Struct:
		return w.visitFields(p, path, map[string]string{}, nil)
	case reflect.Map:
		if !usableKey(t.Key()) {
			return fmt.Errorf("%s has keys of type %s: JSON needs plain strings, integers, or another kind with MarshalText and UnmarshalText", path, t.Key())
		}
		return w.visit(place{t.Elem(), true}, path+"[]")
	case reflect.Slice, reflect.Array:
		return w.visit(place{t.Elem(), p.inMap && t.Kind() == reflect.Array}, path+"[]")
	case reflect.Pointer:
		return w.visit(place{t.Elem(), false}, path)
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return fmt.Errorf("%s is the interface %s, which JSON cannot read back: use a concrete type", path, t)
		}
		w.unbounded, w.untyped = true, true
	case reflect.Float32:
		w.float32s = true
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf("%s is a %s, which JSON cannot hold: %s", path, t, leaveItOut)
	}
	return nil
}

const leaveItOut = "tag it `json:\"-\"` if it is not to be saved"

// visitFields visits the fields that make up one JSON object, through embedded
// structs. taken holds the path of the field that has each name.
func (w *typeWalk) visitFields(p place, path string, taken map[string]string, outer []reflect.Type) error {
	if slices.Contains(outer, p.Type) {
		return fmt.Errorf("%s embeds itself, so JSON would lose it: give it a name", path)
	}
	for field := range p.Fields() {
		name, inner := jsonName(field)
		path := path + "." + field.Name
		var err error
		switch {
		case field.Tag.Get("json") == "-" || field.Name == "_":
		case !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct):
			err = fmt.Errorf("%s is unexported, so JSON would lose it: export it, or %s", path, leaveItOut)
		case inner != nil:
			err = w.visitFields(place{inner, p.inMap && inner == field.Type}, path, taken, append(outer, p.Type))
		case taken[name] != "":
			err = fmt.Errorf("%s and %s are both %q in JSON, so one would be lost: rename one", taken[name], path, name)
		default:
			taken[name] = path
			err = w.visit(place{field.Type, p.inMap}, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// jsonName returns a field's name in JSON or, if its own fields take its
// place, their struct.
func jsonName(field reflect.StructField) (name string, inner reflect.Type) {
	if name, _, _ = strings.Cut(field.Tag.Get("json"), ","); name != "" {
		return name, nil
	}
	if inner = field.Type; inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	if field.Anonymous && inner.Kind() == reflect.Struct {
		return "", inner
	}
	return field.Name, nil
}
