package codec

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
)

// A survey is what holds for a type together with every type that it leads to.
type survey struct {
	problems  []string // Each follows the name of the type, as in ".Bag.gold is unexported".
	methods   bool     // The game's own code runs as it is encoded.
	untyped   bool     // It has an empty interface.
	numbers   bool     // It has a json.Number.
	needsWalk bool     // Some values would be written inexactly, or fail too late, if left to json/v2.

	seen map[*plan]bool
	open []*plan // The types that lead to the one being visited.
	done map[place]bool
}

// A place is a type, and whether its values have an address. Those in a map or
// an interface have none, so JSON skips their pointer methods.
type place struct {
	*plan
	addressable bool
}

func newSurvey(p *plan) *survey {
	s := &survey{seen: map[*plan]bool{}, done: map[place]bool{}}
	s.visit(place{p, false}, "")
	s.needsWalk = s.needsWalk || s.methods || s.untyped || s.numbers
	return s
}

func (s *survey) refuse(path, problem string) {
	if problem != "" && !slices.Contains(s.problems, path+problem) {
		s.problems = append(s.problems, path+problem)
	}
}

func (s *survey) visit(p place, path string) {
	if slices.Contains(s.open, p.plan) {
		s.needsWalk = true // A value may contain itself.
		if s.done[p] || p.kind != reflect.Struct {
			return
		}
	}
	s.seen[p.plan], s.open = true, append(s.open, p.plan)
	defer func() { s.open = s.open[:len(s.open)-1] }()

	if p.hasMethods() {
		s.methods = true
		problem := p.methodProblem(p.addressable)
		if s.refuse(path, problem); problem != "" || p.writes != byKind && p.reads != byKind {
			return
		}
	}
	switch p.kind {
	case reflect.Struct:
		if !s.done[p] { // A struct's bad fields are named once, however often it is used.
			s.done[p] = true
			s.visitFields(p, path, map[string]string{}, nil)
		}
	case reflect.Map:
		s.methods = s.methods || p.key.hasTextMethods()
		s.refuse(path, p.key.keyProblem())
		s.visit(place{p.elem(), false}, path+"[]")
	case reflect.Slice, reflect.Array:
		s.visit(place{p.elem(), p.addressable || p.kind == reflect.Slice}, path+"[]")
	case reflect.Pointer:
		s.needsWalk = s.needsWalk || len(s.open) > 1 && p.elem().mayBeNull()
		s.visit(place{p.elem(), true}, path)
	case reflect.Interface:
		if s.untyped = true; p.Type.NumMethod() > 0 {
			s.refuse(path, fmt.Sprintf(" is the interface %s, which JSON cannot read back: use a concrete type", p.Type))
		}
	case kindNumber:
		s.numbers = true
	case kindRaw, kindTime:
		s.needsWalk = true
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		s.refuse(path, fmt.Sprintf(" is a %s, which JSON cannot hold: %s", p.Type, leaveItOut))
	}
}

// visitFields visits the fields that make up one JSON object, through embedded
// structs. taken holds the path of the field that has each name.
func (s *survey) visitFields(p place, path string, taken map[string]string, outer []reflect.Type) {
	if p.kind == reflect.Pointer {
		p, s.needsWalk = place{p.elem(), true}, true
	}
	if slices.Contains(outer, p.Type) {
		s.refuse(path, " embeds itself, so JSON would lose it: give it a name")
		return
	}
	for _, f := range p.fields {
		path, inner := path+"."+f.declared.Name, place{f.plan, p.addressable}
		if problem := f.problem(); problem != "" {
			s.refuse(path, " "+problem)
		} else if f.inline {
			s.visitFields(inner, path, taken, append(outer, p.Type))
		} else {
			if other := taken[f.name]; other != "" {
				s.refuse(other, fmt.Sprintf(" and %s are both %q in JSON, so one would be lost: rename one", path, f.name))
			}
			taken[f.name] = path
			s.methods = s.methods || f.asksGame()
			s.needsWalk = s.needsWalk || f.asksIsZero || f.omitEmpty && (f.Type.Kind() == reflect.Slice || f.Type.Kind() == reflect.Map)
			s.visit(inner, path)
		}
	}
}

func (p *plan) hasTextMethods() bool {
	return p.custom && (has[encoding.TextMarshaler](p.Type) || has[encoding.TextUnmarshaler](p.Type)) || p.kind == kindTime
}

// asksGame reports whether an IsZero method of the game's decides if the field is saved.
func (f *field) asksGame() bool { return f.asksIsZero && ownKinds[pointee(f.Type)] != kindTime }
