package codec

import (
	"encoding"
	"fmt"
	"reflect"
	"runtime"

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

// finders spell out each name, because with a variable the linker would keep
// every method of every type in the game.
var finders = []struct {
	way   method
	reads bool
	find  func(reflect.Type) (reflect.Method, bool)
}{
	{byJSON, false, func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalJSON") }},
	{byText, false, func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") }},
	{byText, false, func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("AppendText") }},
	{byJSON, true, func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalJSON") }},
	{byText, true, func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalText") }},
}

// borrowingProblem finds a struct whose method is that of a type which it
// embeds, and so knows nothing of its other fields.
func borrowingProblem(t reflect.Type, writes, reads method) string {
	for _, finder := range finders {
		inUse := finder.reads && finder.way == reads || !finder.reads && finder.way == writes
		for t, path := t, ""; inUse && t.Kind() == reflect.Struct; {
			from, name := lender(t, finder.find)
			if name == "" {
				break
			}
			for f := range t.Fields() {
				if f.Name != from.Name && isSaved(f) && f.Type.Size() > 0 {
					return fmt.Sprintf("%s.%s would be lost to the %s of the embedded %s: give that a name", path, f.Name, name, from.Type)
				}
			}
			t, path = from.Type, path+"."+from.Name
			if finder.reads && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface) {
				return fmt.Sprintf("%s would be nil when its %s is called: give it a name", path, name)
			}
		}
	}
	return ""
}

// lender returns the embedded field from which a struct has a method, and the
// method's name, unless the struct declares the method itself.
func lender(t reflect.Type, find func(reflect.Type) (reflect.Method, bool)) (reflect.StructField, string) {
	onEither := func(t reflect.Type) (reflect.Method, bool) {
		if m, ok := find(t); ok {
			return m, true
		}
		return find(reflect.PointerTo(t))
	}
	m, found := onEither(t)
	for f := range t.Fields() {
		if _, lends := onEither(f.Type); found && lends && f.Anonymous {
			// Reflection does not say whose a method is, but a promoted one has no source file.
			if file, _ := runtime.FuncForPC(m.Func.Pointer()).FileLine(m.Func.Pointer()); file == "<autogenerated>" {
				return f, m.Name
			}
		}
	}
	return reflect.StructField{}, ""
}
