package codec

import (
	"cmp"
	"encoding"
	"errors"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// respelling steps in for the values that json/v2 would not write exactly. It
// is asked about every value, so it is used only when a walk has found one.
var respelling, noRespelling json.Options

func init() { // Not in the declaration, because respell leads back to it.
	respelling, noRespelling = json.WithMarshalers(json.MarshalToFunc(respell)), json.WithMarshalers(nil)
}

func respell(enc *jsontext.Encoder, pointer any) error {
	v := reflect.ValueOf(pointer).Elem()
	if v.Kind() != reflect.Struct && v.Kind() != reflect.String {
		return errors.ErrUnsupported
	}
	switch p := planOf(v.Type()); {
	case p.mayBorrowAppendText():
		text, err := pointer.(encoding.TextMarshaler).MarshalText()
		if err != nil {
			return err
		}
		return enc.WriteToken(jsontext.String(string(text)))
	case p.kind == kindTime && hasOddZone(pointer.(*time.Time)):
		return json.MarshalEncode(enc, pointer.(*time.Time).UTC())
	case atKey(enc.StackIndex(enc.StackDepth())):
	case p.kind == kindNumber: // json/v2 takes it for a string.
		return enc.WriteValue(jsontext.Value(cmp.Or(v.String(), "null")))
	case p.kind == reflect.Struct && p.writes == byKind:
		return writeStruct(enc, p, v)
	}
	return errors.ErrUnsupported
}

// atKey reports whether a key comes next, after count tokens within a value.
func atKey(within jsontext.Kind, count int64) bool { return within == '{' && count%2 == 0 }

// writeStruct differs from json/v2 only in omitting less: it keeps a member
// that would be missed, and the zeros that show an embedded pointer to be set.
func writeStruct(enc *jsontext.Encoder, p *plan, v reflect.Value) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, m := range p.members() {
		if value, err := v.FieldByIndexErr(m.path); err == nil && (!m.omitted(value) || m.keeps(value)) {
			if err := writeMember(enc, m, value); err != nil {
				return err
			}
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// keeps reports whether v is written although json/v2 would omit it. The game's
// own methods may have no way to write a zero.
func (m member) keeps(v reflect.Value) bool { return m.missed(v) || m.viaPointer && !m.custom }

func writeMember(enc *jsontext.Encoder, m member, v reflect.Value) error {
	if err := enc.WriteToken(jsontext.String(m.name)); err != nil {
		return err
	}
	switch {
	case !v.CanInterface(): // An embedded struct of an unexported type, with a name in its tag.
		return writeStruct(enc, m.plan, v)
	case m.quoted:
		text, err := json.Marshal(v.Interface(), writing, respelling)
		if err != nil {
			return err
		}
		if string(text) == "null" {
			return enc.WriteToken(jsontext.Null)
		}
		return enc.WriteToken(jsontext.String(string(text)))
	case m.survey().needsWalk:
		return json.MarshalEncode(enc, v.Addr().Interface())
	}
	return json.MarshalEncode(enc, v.Addr().Interface(), noRespelling)
}
