package profile

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

func has[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

func marshals(t reflect.Type) bool { return has[json.Marshaler](t) || has[encoding.TextMarshaler](t) }

// checkMarshaler trusts a type that makes its own JSON, unless its zero value
// shows that it cannot be read back, or that the method is not its own.
func checkMarshaler(t reflect.Type, path string) error {
	zero := sample(reflect.New(t))
	if zero == "" {
		return nil
	}
	reads := has[json.Unmarshaler](t) || has[encoding.TextUnmarshaler](t)
	if !reads && json.Unmarshal([]byte(zero), reflect.New(t).Interface()) != nil {
		return fmt.Errorf("%s has a method to marshal but none to unmarshal, so it could not be read back", path)
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for embedded := range t.Fields() {
		// Reflection has no other way to tell a promoted method from a struct's own.
		if !embedded.Anonymous || !marshals(embedded.Type) || sample(reflect.New(embedded.Type)) != zero {
			continue
		}
		for field := range t.Fields() {
			if field.Name != embedded.Name && field.IsExported() && field.Tag.Get("json") != "-" {
				return fmt.Errorf("%s.%s would be lost to the marshalling method of the embedded %s: give that a name",
					path, field.Name, embedded.Type)
			}
		}
	}
	return nil
}

// sample returns a value's JSON, or "" if its methods fail or panic.
func sample(v reflect.Value) string {
	defer func() { _ = recover() }()
	data, _ := json.Marshal(v.Interface())
	return string(data)
}

func usableKey(t reflect.Type) bool {
	writes, reads := t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), has[encoding.TextUnmarshaler](t)
	if t.Kind() == reflect.String {
		// Such a key is written as it is, but read by UnmarshalText, so MarshalText must change nothing.
		text := sample(reflect.ValueOf("key").Convert(t))
		return !writes || !reads || text == "" || text == `"key"`
	}
	zero := reflect.Zero(t)
	return writes == reads && (writes || zero.CanInt() || zero.CanUint())
}
