package codec

import (
	"maps"
	"reflect"
)

// These are the steps of a walk for maps, and for what an interface holds.

func (w *walk) visitMap(p *plan, v reflect.Value, depth int) *flaw {
	elem := p.elem()
	if f := w.count(v.Len(), len(`"":,`)+elem.size); f != nil {
		return f
	}
	switch m := v.Interface().(type) { // The commonest maps are several times quicker without reflection.
	case map[string]float64:
		return visitPlainMap(w, v, m, (*walk).checkFloat)
	case map[string]string:
		return visitPlainMap(w, v, m, (*walk).checkText)
	case map[string]int:
		return visitPlainMap(w, v, m, nil)
	case map[string]bool:
		return visitPlainMap(w, v, m, nil)
	case map[string]any:
		return w.visitAnyMap(v, m, depth)
	}
	entries := reflect.ValueOf(v.Interface()).MapRange() // Not v.MapRange, which would follow v to the copy.
	if w.copying {
		v.Set(reflect.MakeMapWithSize(p.Type, v.Len()))
	}
	key, value, textKeys := reflect.New(p.key.Type).Elem(), reflect.New(elem.Type).Elem(), p.key.hasTextMethods()
	for entries.Next() {
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		if f := w.checkKey(key, textKeys); f != nil {
			return f.ofKey()
		}
		if f := w.visit(elem, value, depth); f != nil {
			return f.at(key.Interface())
		}
		if w.copying {
			v.SetMapIndex(key, value)
		}
	}
	return nil
}

func visitPlainMap[V any](w *walk, v reflect.Value, m map[string]V, check func(*walk, V) *flaw) *flaw {
	for key, value := range m {
		if f := w.checkText(key); f != nil {
			return f.ofKey()
		}
		if check != nil {
			if f := check(w, value); f != nil {
				return f.at(key)
			}
		}
	}
	if w.copying {
		v.Set(reflect.ValueOf(maps.Clone(m)))
	}
	return nil
}

func (w *walk) visitAnyMap(v reflect.Value, m map[string]any, depth int) *flaw {
	if w.copying {
		m = maps.Clone(m)
		v.Set(reflect.ValueOf(m))
	}
	for key, value := range m {
		if f := w.checkText(key); f != nil {
			return f.ofKey()
		}
		if private, f := w.visitAny(value, depth); f != nil {
			return f.at(key)
		} else if private != nil {
			m[key] = private
		}
	}
	return nil
}

// visitAny returns the copy that must take the place of held, if there is one.
func (w *walk) visitAny(held any, depth int) (private any, f *flaw) {
	switch held := held.(type) {
	case nil, bool, int:
		return nil, nil
	case float64:
		return nil, w.checkFloat(held)
	case string:
		return nil, w.checkText(held)
	}
	p := planOf(reflect.TypeOf(held))
	if problems := p.survey().problems; len(problems) > 0 {
		return nil, flawed("holds a value that cannot be saved: %s%s", p.Type, problems[0])
	}
	if f := w.count(1, p.size); f != nil {
		return nil, f
	}
	v := clone(reflect.ValueOf(held)).Elem()
	if f := w.visit(p, v, depth); f != nil || !w.copying {
		return nil, f
	}
	return v.Interface(), nil
}
