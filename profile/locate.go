package profile

import (
	"fmt"
	"math"
	"reflect"

	"github.com/savekit/savekit/internal/format"
)

// locate improves on an encoder's error, which says what is wrong with a state
// but not where.
func locate(state reflect.Value, err error) error {
	if path, problem := findUnsaveable(state, 0); problem != "" {
		return fmt.Errorf("state%.200s %s", path, problem)
	}
	return err
}

func findUnsaveable(v reflect.Value, depth int) (path, problem string) {
	if !v.IsValid() || marshals(v.Type()) {
		return "", ""
	}
	if depth > 3*format.MaxDepth { // A level may take an interface, a pointer and a struct.
		return "", "… contains itself, or nests too deeply"
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return "", fmt.Sprint("is ", f, ", which JSON cannot hold")
		}
	case reflect.Pointer, reflect.Interface:
		return findUnsaveable(v.Elem(), depth+1)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous) {
				if path, problem := findUnsaveable(v.Field(i), depth+1); problem != "" {
					return "." + field.Name + path, problem
				}
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if path, problem := findUnsaveable(v.Index(i), depth+1); problem != "" {
				return fmt.Sprint("[", i, "]", path), problem
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if path, problem := findUnsaveable(entries.Value(), depth+1); problem != "" {
				return fmt.Sprintf("[%#v]%s", entries.Key(), path), problem
			}
		}
	}
	return "", ""
}
