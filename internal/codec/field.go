package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A field is a field of a struct, with what its tag says.
type field struct {
	*plan
	declared            reflect.StructField
	index               int
	name                string // In JSON. An inline field has none.
	omitEmpty, omitZero bool
	asksIsZero          bool // It is omitzero, and has an IsZero method.
	quoted              bool // It is a number, bool or string that is saved inside a string.
}

type zeroer interface{ IsZero() bool }

func isSaved(f reflect.StructField) bool { return f.Tag.Get("json") != "-" && f.Name != "_" }

func newField(declared reflect.StructField) field {
	f, t := field{declared: declared, index: declared.Index[0]}, declared.Type
	tag := strings.Split(declared.Tag.Get("json"), ",")
	if f.name = tag[0]; f.name == "" {
		if declared.Anonymous && pointee(t).Kind() == reflect.Struct {
			f.plan = findPlan(t, true)
			return f
		}
		f.name = declared.Name
	}
	f.plan = planOf(t)
	neverEmpty := t.Kind() == reflect.Struct || t.Kind() == reflect.Array && t.Len() > 0
	f.omitEmpty, f.omitZero = slices.Contains(tag[1:], "omitempty") && !neverEmpty, slices.Contains(tag[1:], "omitzero")
	f.asksIsZero = f.omitZero && has[zeroer](pointee(t))
	kind := pointee(t).Kind()
	f.quoted = slices.Contains(tag[1:], "string") && (kind <= reflect.Float64 || kind == reflect.String)
	return f
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func (f *field) omits() bool { return f.omitEmpty || f.omitZero }

// omitted reports whether json/v2 would leave out v, a value of the field.
func (f *field) omitted(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case f.omitEmpty && (v.IsZero() || (kind == reflect.Slice || kind == reflect.Map) && v.Len() == 0):
		return true
	case !f.asksIsZero:
		return f.omitZero && v.IsZero()
	case v.Kind() == reflect.Pointer:
		return v.IsNil() || v.Interface().(zeroer).IsZero()
	}
	return v.Addr().Interface().(zeroer).IsZero()
}

// missed reports whether v, an omitted value, differs from the zero that would
// be read in its place, as an empty map differs from nil. A type with its own
// marshalling methods is trusted to know when it is zero.
func (f *field) missed(v reflect.Value) bool { return !v.IsZero() && (!f.custom || !f.asksIsZero) }

const leaveItOut = "tag it `json:\"-\"` if it is not to be saved"

// problem says why the field's declaration cannot be saved, if it cannot.
func (f *field) problem() string {
	tag := strings.Split(f.declared.Tag.Get("json"), ",")
	hidden := !f.declared.Anonymous || f.Type.Kind() != reflect.Struct || f.hasMethods() || f.asksIsZero
	switch {
	case !f.declared.IsExported() && hidden:
		return "is unexported, so JSON would lose it: export it, or " + leaveItOut
	case strings.ContainsFunc(tag[0], func(r rune) bool { return !inWord(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^{|}~ ", r) }):
		return fmt.Sprintf("has the name %q in its tag, which JSON ignores: remove it", tag[0])
	case f.quoted && planOf(pointee(f.Type)).hasMethods():
		return `has both ",string" and a marshalling method, so it could not be read back: remove ",string"`
	}
	for _, option := range tag[1:] {
		// json/v2 acts on more options than encoding/json does, and on one with a stray ending.
		word := option[:len(option)-len(strings.TrimLeftFunc(option, inWord))]
		if slices.Contains([]string{"embed", "format", "case"}, word) && option != "case:ignore" ||
			slices.Contains([]string{"omitempty", "omitzero", "string"}, word) && word != option {
			return fmt.Sprintf("has the option %q in its tag, which JSON ignores: remove it", option)
		}
	}
	return ""
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// A member is a field as it appears in a JSON object: a struct's own, or one
// of a struct that it embeds.
type member struct {
	*field
	path       []int
	viaPointer bool // The path leads through an embedded pointer.
}

// flatten lists the members of a struct. The survey has made sure that it does
// not embed itself.
func flatten(p *plan, path []int, viaPointer bool) (members []member) {
	if p.kind == reflect.Pointer {
		p, viaPointer = p.elem(), true
	}
	for i := range p.fields {
		f := &p.fields[i]
		if path := append(slices.Clip(path), f.index); f.inline {
			members = append(members, flatten(f.plan, path, viaPointer)...)
		} else {
			members = append(members, member{f, path, viaPointer})
		}
	}
	return members
}

// memberNamed matches a name as encoding/json does: exactly if it can, or else
// in any case, the least deeply embedded first. It returns nil for no match.
func (p *plan) memberNamed(name string) (found *member) {
	members := p.members()
	for i := range members {
		m := &members[i]
		if m.name == name {
			return m
		}
		if strings.EqualFold(m.name, name) && (found == nil || len(m.path) < len(found.path)) {
			found = m
		}
	}
	return found
}
