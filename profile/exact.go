package profile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
)

// JSON decoders put every number in an empty interface as a float64, which
// rounds integers above 2^53. Those become an int64 or a uint64 here instead.

// hasLongNumber reports whether data may hold an integer that a float64 rounds.
func hasLongNumber(data []byte) bool {
	const digitsOf2To53 = 16
	run := 0
	for _, c := range data {
		switch {
		case c == '.':
			run = -len(data) // A fraction's digits do not count.
		case c < '0' || c > '9':
			run = 0
		default:
			if run++; run == digitsOf2To53 {
				return true
			}
		}
	}
	return false
}

func unmarshalExactly(data []byte, into any) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, into) // For its error: a Decoder would ignore what trails.
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	return settleNumbers(reflect.ValueOf(into))
}

// settleNumbers replaces each json.Number that UseNumber left in an interface.
func settleNumbers(v reflect.Value) (err error) {
	if has[json.Unmarshaler](v.Type()) {
		return nil // It decoded itself.
	}
	switch v.Kind() {
	case reflect.Interface:
		if n, ok := v.Interface().(json.Number); ok {
			number, err := exactNumber(string(n))
			v.Set(reflect.ValueOf(number))
			return err
		}
		fallthrough
	case reflect.Pointer:
		if !v.IsNil() {
			err = settleNumbers(v.Elem())
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if field := v.Field(i); field.CanSet() || field.Kind() == reflect.Struct {
				err = settleNumbers(field)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = settleNumbers(v.Index(i))
		}
	case reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		for entries := v.MapRange(); err == nil && entries.Next(); {
			element.SetIterValue(entries)
			err = settleNumbers(element)
			v.SetMapIndex(entries.Key(), element)
		}
	}
	return err
}

// exactNumber prefers a float64, if that would be saved as the same text.
func exactNumber(text string) (any, error) {
	f, err := strconv.ParseFloat(text, 64)
	if strconv.FormatFloat(f, 'f', -1, 64) != text {
		if i, err := strconv.ParseInt(text, 10, 64); err == nil {
			return i, nil
		}
		if u, err := strconv.ParseUint(text, 10, 64); err == nil {
			return u, nil
		}
	}
	return f, err
}
