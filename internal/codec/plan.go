package codec

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// A plan is all that this package needs to know about a type.
type plan struct {
	Type          reflect.Type // Not embedded: its Method would make the linker keep every method in the game.
	kind          reflect.Kind // The type's own, or one of the two below.
	writes, reads method
	inline        bool    // It is an embedded struct, or a pointer to one, whose fields join those of its parent.
	inert         bool    // Its values have nothing to check, and assigning one copies it.
	fields        []field // Of a struct: those that are saved.
	key           *plan   // Of a map.

	// These are worked out on first use, since a type may lead back to itself.
	elem    func() *plan
	members func() []field
	survey  func() *survey
	simple  func() bool // See isSimple.
}

const (
	kindTime   reflect.Kind = 100 + iota // Its methods are not the game's, so it can be encoded later.
	kindNumber                           // json/v2 takes a json.Number for a string.
)

var plans sync.Map // From reflect.Type to *plan.

func planOf(t reflect.Type) *plan {
	p, known := plans.Load(t)
	if !known {
		p, _ = plans.LoadOrStore(t, newPlan(t, false))
	}
	return p.(*plan)
}

func newPlan(t reflect.Type, inline bool) *plan {
	p := &plan{Type: t, kind: t.Kind(), inline: inline}
	p.elem = sync.OnceValue(func() *plan {
		if inline {
			return newPlan(t.Elem(), true)
		}
		return planOf(t.Elem())
	})
	p.members = sync.OnceValue(func() []field { return flatten(p, nil) })
	p.survey = sync.OnceValue(func() *survey { return newSurvey(p) })
	p.simple = sync.OnceValue(func() bool { return p.isSimple(simpleLevels) })
	switch {
	case inline:
	case t == reflect.TypeFor[time.Time]():
		p.kind = kindTime
	case t == numberType:
		p.kind = kindNumber
	default:
		p.writes, p.reads = methodsOf(t)
	}
	if t.Kind() == reflect.Map {
		p.key = planOf(t.Key())
	}
	p.inert = !p.hasMethods() && (p.kind <= reflect.Uintptr || p.kind == reflect.Struct || p.kind == reflect.Array && p.elem().inert)
	for i := 0; p.kind == reflect.Struct && i < t.NumField(); i++ {
		if isSaved(t.Field(i)) {
			f := newField(t.Field(i))
			p.fields, p.inert = append(p.fields, f), p.inert && f.inert && !f.omitZero
		}
	}
	return p
}

// simpleLevels is how deeply a simple type may nest. That rules out cycles.
const simpleLevels = 4

// isSimple reports whether json/v2 writes each value of the type exactly, or
// else fails. Such a value need not be checked before it is encoded.
func (p *plan) isSimple(levels int) bool {
	switch {
	case p.hasMethods():
		return false
	case p.kind <= reflect.Float64, p.kind == reflect.String:
		return true
	case levels == 0:
		return false
	case p.kind == reflect.Struct:
		return !slices.ContainsFunc(p.fields, func(f field) bool { return f.omitEmpty || f.omitZero || f.quoted || !f.isSimple(levels-1) })
	case p.kind == reflect.Map:
		return p.key.isSimple(0) && p.elem().isSimple(levels-1)
	default:
		return (p.kind == reflect.Slice || p.kind == reflect.Array) && p.elem().isSimple(levels-1)
	}
}

// A field is a field of a struct, with what its tag says.
type field struct {
	*plan
	declared            reflect.StructField
	name                string // In JSON. An inline field has none.
	omitEmpty, omitZero bool
	asksIsZero          bool // It is omitzero, and has an IsZero method.
	quoted              bool // It is a number, bool or string that is saved inside a string.
}

type zeroer interface{ IsZero() bool }

func isSaved(f reflect.StructField) bool { return f.Tag.Get("json") != "-" && f.Name != "_" }

func newField(declared reflect.StructField) field {
	t, tag := declared.Type, strings.Split(declared.Tag.Get("json"), ",")
	kind := pointee(t).Kind()
	if tag[0] == "" && declared.Anonymous && kind == reflect.Struct {
		return field{plan: newPlan(t, true), declared: declared}
	}
	f := field{plan: planOf(t), declared: declared, name: cmp.Or(tag[0], declared.Name)}
	neverEmpty := t.Kind() == reflect.Struct || t.Kind() == reflect.Array && t.Len() > 0
	f.omitEmpty, f.omitZero = slices.Contains(tag[1:], "omitempty") && !neverEmpty, slices.Contains(tag[1:], "omitzero")
	f.asksIsZero = f.omitZero && has[zeroer](pointee(t))
	f.quoted = slices.Contains(tag[1:], "string") && (kind <= reflect.Float64 || kind == reflect.String)
	return f
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// omits reports whether the field's tag leaves out v. If so, missed says that it
// must be saved all the same, since it is not the zero that would be read in its
// place, as an empty map is not nil. A type with its own marshalling methods is
// trusted to know when it is zero.
func (f *field) omits(v reflect.Value) (omitted, missed bool) {
	switch kind := v.Kind(); {
	case f.omitEmpty && (v.IsZero() || (kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0):
		omitted = true
	case f.asksIsZero:
		v := reflect.Indirect(v)
		omitted = !v.IsValid() || v.Addr().Interface().(zeroer).IsZero()
	case f.omitZero:
		omitted = v.IsZero()
	}
	return omitted, omitted && !v.IsZero() && (!f.asksIsZero || !f.hasMethods())
}

// flatten lists the members of a struct's JSON, through the structs that it
// embeds. The survey has made sure that it does not embed itself.
func flatten(p *plan, index []int) (members []field) {
	if p.kind == reflect.Pointer {
		p = p.elem()
	}
	for _, f := range p.fields {
		f.declared.Index = slices.Concat(index, f.declared.Index)
		if f.inline {
			members = append(members, flatten(f.plan, f.declared.Index)...)
		} else {
			members = append(members, f)
		}
	}
	return members
}

// saved yields the members of v, a struct, that belong in its JSON.
func (p *plan) saved(v reflect.Value) iter.Seq2[*field, reflect.Value] {
	return func(yield func(*field, reflect.Value) bool) {
		for i := range p.members() {
			m := &p.members()[i]
			if value, err := v.FieldByIndexErr(m.declared.Index); err == nil {
				if omitted, missed := m.omits(value); omitted == missed && !yield(m, value) {
					return
				}
			}
		}
	}
}
