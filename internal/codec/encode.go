package codec

import (
	"cmp"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	v1 "github.com/go-json-experiment/json/v1"

	"github.com/savekit/savekit/internal/format"
)

// writing is encoding/json, except that bad text is an error, and that no time
// goes into sorting keys or escaping for HTML.
var writing = json.JoinOptions(v1.DefaultOptionsV1(), jsontext.AllowInvalidUTF8(false),
	json.Deterministic(false), jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))

func (c *Codec) encode(to io.Writer, state any, found findings) error {
	options := json.JoinOptions(writing, jsontext.AllowDuplicateNames(!found.textKeys))
	if found.respell {
		options = json.JoinOptions(options, respelling)
	}
	out := &output{to: to, allowsNull: c.allowsNull, checksDepth: found.methods}
	if err := json.MarshalWrite(out, state, options); err != nil && out.err == nil {
		return cmp.Or((&walk{blaming: true}).through(state), err)
	}
	return out.err
}

// An output passes JSON on, and stops at any that could not be loaded.
type output struct {
	to          io.Writer
	allowsNull  bool
	checksDepth bool // The walk could not see what the game's methods give.
	gauge       format.Gauge
	size        int
	err         error
}

func (o *output) Write(text []byte) (int, error) {
	switch o.size += len(text); {
	case o.size > format.MaxData:
		o.err = errTooLarge
	case o.checksDepth && !o.gauge.Fits(text, format.MaxDepth):
		o.err = errTooDeep
	case o.size == len(text) && string(text) == "null" && !o.allowsNull:
		o.err = errNil
	default:
		o.err = writePieces(o.to, text)
	}
	return len(text), o.err
}

// writePieces writes little enough at a time for a browser to draw in between.
func writePieces(to io.Writer, text []byte) error {
	for piece := range slices.Chunk(text, 32<<10) {
		if _, err := to.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// respelling steps in where json/v2 would not write a value exactly: for a
// json.Number, and for a member that it would omit but that would be missed. It
// is asked about every value, so it is used only when a walk has found one.
var respelling json.Options

// Go allows no initializer that leads back to its own variable, as this would through planOf.
func init() { respelling = json.WithMarshalers(json.MarshalToFunc(respell)) }

func respell(enc *jsontext.Encoder, pointer any) error {
	if v := reflect.ValueOf(pointer).Elem(); v.Kind() == reflect.Struct || v.Type() == numberType {
		switch p := planOf(v.Type()); {
		case atKey(enc.StackIndex(enc.StackDepth())):
		case p.kind == kindNumber:
			return enc.WriteValue(jsontext.Value(cmp.Or(v.String(), "null")))
		case p.writes != byKind || p.kind != reflect.Struct:
		case p.needsRespelling(v):
			return writeStruct(enc, p, v)
		default:
			return json.MarshalEncode(enc, pointer, unhelped)
		}
	}
	return errors.ErrUnsupported
}

// unhelped turns respelling off again, for a value that does not need it.
var unhelped = json.WithMarshalers(nil)

// needsRespelling reports whether v, a struct, may need it.
func (p *plan) needsRespelling(v reflect.Value) bool {
	for i := range p.fields {
		f := &p.fields[i]
		if f.inline || !f.safe && f.survey().respells {
			return true
		}
		if f.optional {
			if _, missed := f.omits(v.Field(f.index)); missed {
				return true
			}
		}
	}
	return false
}

// atKey reports whether a key comes next, after count tokens within a value.
func atKey(within jsontext.Kind, count int64) bool { return within == '{' && count%2 == 0 }

func writeStruct(enc *jsontext.Encoder, p *plan, v reflect.Value) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for m, value := range p.saved(v) {
		err := enc.WriteToken(jsontext.String(m.name))
		switch {
		case err != nil:
		case !value.CanInterface(): // An embedded struct of an unexported type, with a name in its tag.
			err = writeStruct(enc, m.plan, value)
		case m.quoted && pointee(m.Type) != numberType && reflect.Indirect(value).IsValid():
			text, _ := json.Marshal(value.Interface(), writing) // The walk has checked it.
			err = enc.WriteToken(jsontext.String(string(text)))
		case !m.survey().respells: // Most of the state is spared the questions.
			err = json.MarshalEncode(enc, value.Addr().Interface(), unhelped)
		default:
			err = json.MarshalEncode(enc, value.Addr().Interface())
		}
		if err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}
