package codec

import (
	"encoding"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
)

// A method is the way in which a type's JSON is written, or read.
type method int

const (
	byKind method = iota // The type has no method for it.
	byText
	byJSON
)

func is[Interface any](t reflect.Type) bool  { return t.Implements(reflect.TypeFor[Interface]()) }
func has[Interface any](t reflect.Type) bool { return is[Interface](reflect.PointerTo(t)) }

func (p *plan) hasMethods() bool { return p.writes != byKind || p.reads != byKind }

func methodsOf(t reflect.Type) (writes, reads method) {
	if has[json.Marshaler](t) || has[json.MarshalerTo](t) {
		writes = byJSON
	} else if has[encoding.TextMarshaler](t) || has[encoding.TextAppender](t) {
		writes = byText
	}
	if has[json.Unmarshaler](t) || has[json.UnmarshalerFrom](t) {
		reads = byJSON
	} else if has[encoding.TextUnmarshaler](t) {
		reads = byText
	}
	return writes, reads
}

// methodProblem says why a type's methods cannot save it, if that shows
// without a value.
func (p *plan) methodProblem(addressable bool) string {
	t := p.Type
	onValue := is[json.Marshaler](t) || is[json.MarshalerTo](t) || p.writes == byText && is[encoding.TextMarshaler](t)
	switch {
	case p.writes != byKind && !addressable && !onValue:
		return fmt.Sprintf(" has methods that JSON skips in a map's value or an interface: make it a *%s", t)
	case p.reads == byKind && (p.writes == byText && changesText(t) || p.writes == byJSON && !zeroLoads(t)):
		return " has a method to marshal but none to unmarshal, so it could not be read back"
	case p.writes == byKind && p.reads == byText && p.kind != reflect.String:
		return " has UnmarshalText but no MarshalText, so it could not be read back"
	}
	return borrowingProblem(t, p.writes, p.reads)
}

func keyProblem(t reflect.Type) string {
	writes := is[encoding.TextMarshaler](t) || is[encoding.TextAppender](t)
	reads, zero := has[encoding.TextUnmarshaler](t), reflect.Zero(t)
	switch isString := t.Kind() == reflect.String; {
	case isString && (!writes || !reads || !changesText(t)): // Such a key is written as it is, but read by UnmarshalText.
		return ""
	case !isString && writes && reads:
		return borrowingProblem(t, byText, byText)
	case !writes && !reads && (zero.CanInt() || zero.CanUint()):
		return ""
	}
	return fmt.Sprintf(" has keys of type %s: JSON needs plain strings, integers, or another kind with MarshalText and UnmarshalText", t)
}

// changesText reports whether t is anything but a string that is marshalled as it is.
func changesText(t reflect.Type) bool {
	if t.Kind() != reflect.String {
		return true
	}
	key := reflect.New(t)
	key.Elem().SetString("key")
	text := sample(key)
	return text != nil && string(text) != `"key"`
}

func zeroLoads(t reflect.Type) bool {
	defer func() { _ = recover() }()
	text := sample(reflect.New(t))
	return text == nil || json.Unmarshal(text, reflect.New(t).Interface(), lenient, exactNumbers) == nil
}

// sample returns a value's JSON, or nil if its methods fail or panic.
func sample(pointer reflect.Value) []byte {
	defer func() { _ = recover() }()
	text, _ := json.Marshal(pointer.Interface(), writing)
	return text
}
