package codec

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	v1 "github.com/go-json-experiment/json/v1"
)

// A save is first read strictly, which is quickest, and succeeds only if all
// of it found a place. Failing that it is read as encoding/json would read it,
// and then searched for what was dropped.
var (
	lenient = v1.DefaultOptionsV1()
	strict  = json.JoinOptions(lenient, json.RejectUnknownMembers(true), v1.UnmarshalArrayFromAnyLength(false),
		json.MatchCaseInsensitiveNames(false), jsontext.AllowInvalidUTF8(false), v1.ReportErrorsWithLegacySemantics(false))
)

// roomyMaps makes each map of amounts at its full size, since to grow a large
// one is a fifth of reading it. The commas are only a guess at that size.
var roomyMaps = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, m *map[string]float64) error {
	if dec.PeekKind() == '{' && *m == nil {
		text, _, _ := bytes.Cut(dec.UnreadBuffer(), []byte("}"))
		*m = make(map[string]float64, min(bytes.Count(text, []byte(",")), len(text)/8))
	}
	return errors.ErrUnsupported // So json/v2 goes on to fill it.
}))

// Decode reads data into state, a pointer to a zero value of the codec's type,
// and returns the paths of the members that the type has no place for. If
// defaults is not nil it is a second such pointer, to the values of members
// that data lacks.
func (c *Codec) Decode(data []byte, state, defaults any) (dropped []string, err error) {
	if string(data) == "null" && !c.allowsNull {
		return nil, errors.New("its data is null")
	}
	v, hooks := reflect.ValueOf(state).Elem(), json.JoinOptions()
	if c.numbers || c.untyped && hasLongNumber(data) {
		hooks = c.exact()
	} else if c.amounts {
		hooks = roomyMaps
	}
	// json/v2 is quicker if it allows duplicate names, except in an empty interface.
	s := search{thorough: json.Unmarshal(data, state, strict, hooks, jsontext.AllowDuplicateNames(!c.untyped)) != nil}
	if s.thorough {
		v.SetZero()
		if c.untyped { // A number may have been beyond a float64.
			hooks = c.exact()
		}
		err = json.Unmarshal(data, state, lenient, hooks)
	}
	if err != nil || !s.thorough && defaults == nil {
		return nil, err
	}
	s.Decoder = jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	saved := s.visit(c.plan, "")
	if saved != nil && len(saved) == 0 && len(s.dropped) > 0 {
		return nil, fmt.Errorf("it is not a %s, which has none of its members: %.200s", v.Type(), strings.Join(s.dropped, ", "))
	}
	if defaults != nil {
		merged := reflect.ValueOf(defaults).Elem()
		c.plan.overlay(merged, v, saved)
		v.Set(merged)
	}
	return s.dropped, nil
}

// A search compares a save's members with its type's. The save has been
// unmarshalled, so reading it cannot fail.
type search struct {
	*jsontext.Decoder
	thorough bool // It looks inside arrays and maps too.
	dropped  []string
}

// An outline holds the members of a struct that a save has, by name. For
// anything else it is nil, since that takes no defaults.
type outline map[string]outline

func (s *search) drop(path string) {
	const most = 100 // Every key of a large map may be a dropped member.
	path = strings.TrimPrefix(path, ".")
	if len(s.dropped) < most && !slices.Contains(s.dropped, path) {
		s.dropped = append(s.dropped, path)
	}
}

func (s *search) visit(p *plan, path string) (saved outline) {
	next := s.PeekKind()
	switch isList := p.kind == reflect.Map || p.kind == reflect.Slice || p.kind == reflect.Array; {
	case p.kind == reflect.Pointer && next != 'n':
		return s.visit(p.elem, path)
	case p.hasMethods(), next != '{' && next != '[', p.kind != reflect.Struct && (!isList || !s.thorough):
		_, _ = s.ReadValue()
		return nil
	case !isList:
		saved = outline{}
	}
	_, _ = s.ReadToken()
	for i, name := 0, ""; !slices.Contains([]jsontext.Kind{'}', ']', 0}, s.PeekKind()); i++ {
		if next == '{' {
			token, _ := s.ReadToken()
			name = token.String()
		}
		if p.kind == reflect.Array && i == p.Type.Len() {
			s.drop(fmt.Sprint(path, "[", i, ":]"))
		}
		if saved == nil {
			s.visit(p.elem, path+"[]")
		} else if m := p.memberNamed(name); m == nil {
			s.drop(path + "." + name)
			_, _ = s.ReadValue()
		} else {
			if _, twice := saved[m.name]; twice { // As "hp" and then "HP", where the type has only one.
				s.drop(path + "." + m.name)
			}
			saved[m.name] = s.visit(m.plan, path+"."+name)
		}
	}
	_, _ = s.ReadToken()
	return saved
}

// memberNamed matches a name as encoding/json does: exactly if it can, or else
// in any case, the least deeply embedded first. It returns nil for no match.
func (p *plan) memberNamed(name string) (found *field) {
	for i := range p.members() {
		if m := &p.members()[i]; m.name == name {
			return m
		} else if strings.EqualFold(m.name, name) && (found == nil || len(m.declared.Index) < len(found.declared.Index)) {
			found = m
		}
	}
	return found
}

// overlay puts what was saved of loaded over defaults. It changes nothing that
// defaults refers to.
func (p *plan) overlay(defaults, loaded reflect.Value, saved outline) {
	switch {
	case saved == nil && defaults.CanSet(), p.kind == reflect.Pointer && (defaults.IsNil() || loaded.IsNil()):
		defaults.Set(loaded)
	case p.kind == reflect.Pointer:
		defaults.Set(clone(defaults.Elem()))
		p.elem.overlay(defaults.Elem(), loaded.Elem(), saved)
	default:
		for _, f := range p.fields {
			inner, has := saved[f.name]
			if f.inline {
				inner, has = saved, true
			}
			if has || saved == nil || f.omitEmpty || f.omitZero { // With those tags, to be missing is how a zero is saved.
				f.overlay(defaults.FieldByIndex(f.declared.Index), loaded.FieldByIndex(f.declared.Index), inner)
			}
		}
	}
}
