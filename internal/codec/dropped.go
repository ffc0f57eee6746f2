package codec

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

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
		jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false), v1.ReportErrorsWithLegacySemantics(false))
)

// newDecoder is for data that has been unmarshalled, so reading it cannot fail.
func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
}

func skip(dec *jsontext.Decoder) { _, _ = dec.ReadValue() } // It is quicker than SkipValue.

// eachPart calls read for each element of the array or object that comes next,
// with its name if it has one. read must consume the element.
func eachPart(dec *jsontext.Decoder, read func(name string)) {
	first, _ := dec.ReadToken()
	for named := first.Kind() == '{'; !slices.Contains([]jsontext.Kind{'}', ']', 0}, dec.PeekKind()); {
		name := ""
		if named {
			token, _ := dec.ReadToken()
			name = token.String()
		}
		read(name)
	}
	_, _ = dec.ReadToken()
}

// maxDropped bounds the list for a save whose every key is a dropped member.
const maxDropped = 100

type search struct {
	*jsontext.Decoder
	dropped []string
}

// droppedFrom lists the paths in data that a type has no place for, each once.
// The elements of a slice or map share one path, as in "Items[].Weight".
func droppedFrom(data []byte, p *plan) []string {
	s := search{Decoder: newDecoder(data)}
	s.visit(p, nil)
	return s.dropped
}

func (s *search) drop(path []byte) {
	if text := string(bytes.TrimPrefix(path, []byte("."))); len(s.dropped) < maxDropped && !slices.Contains(s.dropped, text) {
		s.dropped = append(s.dropped, text)
	}
}

func (s *search) visit(p *plan, path []byte) {
	next := s.PeekKind()
	switch {
	case p.hasMethods(), next != '{' && next != '[':
		skip(s.Decoder)
	case p.kind == reflect.Pointer:
		s.visit(p.elem(), path)
	case p.kind == reflect.Struct:
		s.visitMembers(p, path)
	case p.kind == reflect.Map, p.kind == reflect.Slice, p.kind == reflect.Array:
		count := 0
		eachPart(s.Decoder, func(string) {
			if count++; p.kind == reflect.Array && count > p.Type.Len() {
				s.drop(fmt.Appendf(path, "[%d:]", p.Type.Len()))
			}
			s.visit(p.elem(), append(path, "[]"...))
		})
	default:
		skip(s.Decoder)
	}
}

func (s *search) visitMembers(p *plan, path []byte) {
	path = append(path, '.')
	filledBy := map[*member]string{}
	eachPart(s.Decoder, func(name string) {
		m := p.memberNamed(name)
		if m == nil {
			s.drop(append(path, name...))
			skip(s.Decoder)
			return
		}
		if earlier, ok := filledBy[m]; ok { // Such as "hp" and "HP", where the type has one of them.
			s.drop(append(path, earlier...))
		}
		filledBy[m] = name
		s.visit(m.plan, append(path, name...))
	})
}
