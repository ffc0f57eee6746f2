package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
)

// A survey is what holds for a type together with every type that it leads to.
type survey struct {
	problems []string // Each follows the name of the type, as in ".Bag.gold is unexported".
	untyped  bool     // It has an empty interface.
	named    bool     // It has one that has a name.
	numbers  bool     // It has a json.Number.
	amounts  bool     // It has a map[string]float64.
	respells bool     // It may need respelling.
	hidden   string   // The path of an embedded struct of an unexported type that has a name in its tag.
	seen     map[place]bool
}

// A place is a type, and whether its values have an address. Those in a map or
// an interface have none, so JSON skips their pointer methods.
type place struct {
	*plan
	addressable bool
}

const leaveItOut = "tag it `json:\"-\"` if it is not to be saved"

func newSurvey(p *plan) *survey {
	s := &survey{seen: map[place]bool{}}
	s.visit(place{p, false}, "")
	if s.hidden != "" && s.named { // exactNumbersAnywhere would panic on it.
		s.refuse(s.hidden, " is unexported, so an interface with a name could not be read back beside it: export it")
	}
	return s
}

// exact returns the quickest option that reads all of the type's numbers exactly.
func (s *survey) exact() json.Options {
	if s.named {
		return exactNumbersAnywhere
	}
	return exactNumbers
}

// refuse records a problem, and reports whether there was one.
func (s *survey) refuse(path, problem string) bool {
	if problem != "" && !slices.Contains(s.problems, path+problem) {
		s.problems = append(s.problems, path+problem)
	}
	return problem != ""
}

func (s *survey) visit(p place, path string) {
	s.respells = s.respells || p.writes == byJSON || p.kind == reflect.Interface || p.kind == kindNumber
	if p.hasMethods() && (s.refuse(path, p.methodProblem(p.addressable)) || p.writes != byKind && p.reads != byKind) || s.seen[p] {
		return
	}
	// A struct's bad fields are named once, however often it is used. Other types are named at each use.
	s.seen[p] = true
	defer func() { s.seen[p] = p.kind == reflect.Struct }()

	switch p.kind {
	case reflect.Struct:
		s.visitFields(p, path, map[string]string{}, nil)
		if p.reads == byKind { // json/v2 studies a type when it first meets it, which would slow the first save.
			_ = json.Unmarshal([]byte("{}"), reflect.New(p.Type).Interface(), lenient)
		}
	case reflect.Map:
		s.amounts = s.amounts || p.Type == reflect.TypeFor[map[string]float64]()
		s.refuse(path, keyProblem(p.Type.Key()))
		s.visit(place{p.elem, false}, path+"[]")
	case reflect.Slice, reflect.Array:
		s.visit(place{p.elem, p.addressable || p.kind == reflect.Slice}, path+"[]")
	case reflect.Pointer:
		s.visit(place{p.elem, true}, path)
	case reflect.Interface:
		s.untyped, s.named = true, s.named || p.Type != reflect.TypeFor[any]()
		if p.Type.NumMethod() > 0 {
			s.refuse(path, fmt.Sprintf(" is the interface %s, which JSON cannot read back: use a concrete type", p.Type))
		}
	case kindNumber:
		s.numbers = true
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		s.refuse(path, fmt.Sprintf(" is a %s, which JSON cannot hold: %s", p.Type, leaveItOut))
	}
}

// visitFields visits the fields that make up one JSON object, through embedded
// structs. taken holds the path of the field that has each name.
func (s *survey) visitFields(p place, path string, taken map[string]string, outer []reflect.Type) {
	if p.kind == reflect.Pointer {
		p = place{p.elem, true}
	}
	if slices.Contains(outer, p.Type) {
		s.refuse(path, " embeds itself, so JSON would lose it: give it a name")
		return
	}
	for _, f := range p.fields {
		switch path, inner := path+"."+f.declared.Name, (place{f.plan, p.addressable}); {
		case s.refuse(path, f.problem()):
		case f.inline:
			s.visitFields(inner, path, taken, append(outer, p.Type))
		case taken[f.name] != "":
			s.refuse(taken[f.name], fmt.Sprintf(" and %s are both %q in JSON, so one would be lost: rename one", path, f.name))
		default:
			taken[f.name] = path
			if !f.declared.IsExported() {
				s.hidden = path
			}
			s.respells = s.respells || f.optional
			s.visit(inner, path)
		}
	}
}

// problem says why the field's declaration cannot be saved, if it cannot.
func (f *field) problem() string {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	tag := strings.Split(f.declared.Tag.Get("json"), ",")
	switch {
	case !f.declared.IsExported() && (!f.declared.Anonymous || f.kind != reflect.Struct || f.hasMethods() || f.asksIsZero):
		return " is unexported, so JSON would lose it: export it, or " + leaveItOut
	case strings.ContainsFunc(tag[0], func(r rune) bool { return !inWord(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^{|}~ ", r) }):
		return fmt.Sprintf(" has the name %q in its tag, which JSON ignores: remove it", tag[0])
	case f.quoted && planOf(pointee(f.Type)).hasMethods():
		return ` has both ",string" and a marshalling method, so it could not be read back: remove ",string"`
	}
	for _, option := range tag[1:] {
		// json/v2 acts on more options than encoding/json does, and on one with a stray ending.
		word := strings.TrimSuffix(option, strings.TrimLeftFunc(option, inWord))
		if slices.Contains([]string{"omitempty", "omitzero", "string", "embed", "format", "case"}, word) &&
			!slices.Contains([]string{"omitempty", "omitzero", "string", "case:ignore"}, option) {
			return fmt.Sprintf(" has the option %q in its tag, which JSON ignores: remove it", option)
		}
	}
	return ""
}
