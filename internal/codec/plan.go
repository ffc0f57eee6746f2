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
	fields        []field // Of a struct: those that are saved.
	key, elem     *plan
	route

	// These are worked out on first use.
	members func() []field
	survey  func() *survey
}

const (
	kindTime   reflect.Kind = 100 + iota // Its methods are not the game's, so it can be encoded later.
	kindNumber                           // json/v2 takes a json.Number for a string.
)

// A usage is a type, and whether it is inline there.
type usage struct {
	t      reflect.Type
	inline bool
}

var (
	plansMu sync.Mutex
	plans   = map[usage]*plan{}
)

func planOf(t reflect.Type) *plan {
	plansMu.Lock()
	defer plansMu.Unlock()
	return makePlan(t, false)
}

// makePlan must be called with plansMu held. A type that leads back to itself is
// given its own plan, unfinished.
func makePlan(t reflect.Type, inline bool) *plan {
	if p := plans[usage{t, inline}]; p != nil {
		return p
	}
	p := &plan{Type: t, kind: t.Kind(), inline: inline}
	plans[usage{t, inline}] = p
	p.members = sync.OnceValue(func() []field { return flatten(p, nil) })
	p.survey = sync.OnceValue(func() *survey { return newSurvey(p) })
	switch {
	case inline:
	case t == reflect.TypeFor[time.Time]():
		p.kind = kindTime
	case t == numberType:
		p.kind = kindNumber
	default:
		p.writes, p.reads = methodsOf(t)
	}
	switch p.kind {
	case reflect.Map:
		p.key, p.elem = makePlan(t.Key(), false), makePlan(t.Elem(), false)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		p.elem = makePlan(t.Elem(), inline)
	case reflect.Struct:
		for declared := range t.Fields() {
			if isSaved(declared) {
				p.fields = append(p.fields, newField(declared))
			}
		}
	}
	p.route = routeOf(p)
	return p
}

// A field is a field of a struct, with what its tag says.
type field struct {
	*plan
	declared            reflect.StructField
	index               int    // Among those of its own struct.
	name                string // In JSON. An inline field has none.
	omitEmpty, omitZero bool
	optional            bool // A walk must ask whether it is omitted. Some zeros can just be walked through.
	asksIsZero          bool // It is omitzero, and has an IsZero method.
	hidesFields         bool // It is omitzero, and a field inside it that is not saved can keep it from being zero.
	quoted              bool // It is a number, bool or string that is saved inside a string.
}

type zeroer interface{ IsZero() bool }

func isSaved(f reflect.StructField) bool { return f.Tag.Get("json") != "-" && f.Name != "_" }

func newField(declared reflect.StructField) field {
	t, tag := declared.Type, strings.Split(declared.Tag.Get("json"), ",")
	kind := pointee(t).Kind()
	if tag[0] == "" && declared.Anonymous && kind == reflect.Struct {
		return field{plan: makePlan(t, true), declared: declared, index: declared.Index[0]}
	}
	f := field{plan: makePlan(t, false), declared: declared, index: declared.Index[0], name: cmp.Or(tag[0], declared.Name)}
	neverEmpty := t.Kind() == reflect.Struct || t.Kind() == reflect.Array && t.Len() > 0
	f.omitEmpty, f.omitZero = slices.Contains(tag[1:], "omitempty") && !neverEmpty, slices.Contains(tag[1:], "omitzero")
	f.asksIsZero = f.omitZero && has[zeroer](pointee(t))
	f.hidesFields = f.omitZero && hasUnsavedFields(t)
	onlyIfZero := f.kind <= reflect.Float64 || f.kind == reflect.String || f.kind == reflect.Pointer || f.kind == reflect.Interface
	f.optional = (f.omitEmpty || f.omitZero) && (!onlyIfZero || f.hasMethods() || f.asksIsZero)
	f.quoted = slices.Contains(tag[1:], "string") && (kind <= reflect.Float64 || kind == reflect.String)
	return f
}

func hasUnsavedFields(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return hasUnsavedFields(t.Elem())
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if !isSaved(t.Field(i)) || hasUnsavedFields(t.Field(i).Type) {
			return true
		}
	}
	return false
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
	zero := v.IsZero()
	switch kind := v.Kind(); {
	case f.omitEmpty && (zero || (kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0):
		omitted = true
	case f.asksIsZero:
		v := reflect.Indirect(v)
		omitted = !v.IsValid() || v.Addr().Interface().(zeroer).IsZero()
	case f.omitZero:
		omitted = zero
	}
	return omitted, omitted && !zero && (!f.asksIsZero || !f.hasMethods())
}

// flatten lists the members of a struct's JSON, through the structs that it
// embeds. The survey has made sure that it does not embed itself.
func flatten(p *plan, index []int) (members []field) {
	if p.kind == reflect.Pointer {
		p = p.elem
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
				if omitted, missed := m.omits(value); (!omitted || missed) && !yield(m, value) {
					return
				}
			}
		}
	}
}
