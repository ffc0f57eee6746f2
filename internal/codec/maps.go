package codec

import (
	"encoding"
	"reflect"

	"github.com/savekit/savekit/internal/format"
)

func (w *walk) visitMap(p *plan, v reflect.Value, depth int) *flaw {
	if depth > format.MaxDepth {
		return tooDeep()
	}
	switch m := v.Interface().(type) { // The commonest maps are several times quicker without reflection.
	case map[string]float64:
		return visitPlainMap(w, m)
	case map[string]int:
		return visitPlainMap(w, m)
	case map[string]string:
		return visitPlainMap(w, m)
	case map[string]bool:
		return visitPlainMap(w, m)
	}
	entries := v.MapRange()
	elem := p.elem
	key, value := reflect.New(p.key.Type).Elem(), reflect.New(elem.Type).Elem()
	for entries.Next() {
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		if f := w.checkKey(p.key, key); f != nil {
			return flawed("has a key that %w", f.problem)
		}
		if f := elem.visit(w, elem, value, depth); f != nil {
			return f.at(key.Interface())
		}
	}
	return nil
}

// checkKey differs from visit because JSON calls only the text methods of a key,
// and writes a string as it is.
func (w *walk) checkKey(p *plan, key reflect.Value) *flaw {
	if key.Kind() == reflect.String {
		if p.reads != byKind && has[encoding.TextUnmarshaler](p.Type) {
			back := reflect.New(p.Type)
			err := back.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(key.String()))
			if f := checkReadBack(key, back.Elem(), err); f != nil {
				return f
			}
		}
		return w.checkText(key.String())
	}
	if p.writes == byKind && p.kind != kindTime {
		w.tape.addInert(p, key)
		return nil
	}
	w.meetsMethods()
	w.textKeys = true
	if marshaler, ok := key.Interface().(encoding.TextMarshaler); ok && w.blaming {
		if _, err := marshaler.MarshalText(); err != nil {
			return flawed("could not be saved: %w", err)
		}
	}
	if p.kind == kindTime {
		return w.visitTime(p, key, 0)
	}
	return nil
}

func visitPlainMap[V float64 | int | bool | string](w *walk, m map[string]V) *flaw {
	for key, value := range m {
		if f := w.checkText(key); f != nil {
			return flawed("has a key that %w", f.problem)
		}
		var f *flaw
		switch value := any(value).(type) {
		case int:
			w.tape.addNumber(int64(value))
		case bool:
			w.tape.addBool(value)
		case float64:
			f = w.checkFloat(value)
		case string:
			f = w.checkText(value)
		}
		if f != nil {
			return f.at(key)
		}
	}
	return nil
}
