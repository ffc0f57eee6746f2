package codec

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var numberType = reflect.TypeFor[stdjson.Number]()

// json/v2 takes a json.Number for a string, and puts every number in an empty
// interface as a float64, which rounds integers above 2^53. These mend both.
var (
	exactNumbers = json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(dec *jsontext.Decoder, n *stdjson.Number) error { return readNumber(dec, n) }),
		json.UnmarshalFromFunc(func(dec *jsontext.Decoder, a *any) error { return readNumber(dec, a) }),
	))
	// This also finds an empty interface that has a name. It is asked about every
	// value, which makes a read twice as slow.
	exactNumbersAnywhere = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, pointer any) error {
		if _, own := pointer.(json.UnmarshalerFrom); own { // Its method may read an unexported struct, and to ask about that would panic.
			return json.UnmarshalDecode(dec, pointer, exactNumbers)
		}
		return readNumber(dec, pointer)
	}))
)

func readNumber(dec *jsontext.Decoder, pointer any) error {
	v, next := reflect.ValueOf(pointer).Elem(), dec.PeekKind()
	typed := v.Type() == numberType && (next == '0' || next == '"') && !atKey(dec.StackIndex(dec.StackDepth()))
	if !typed && (v.Kind() != reflect.Interface || next != '0') {
		return errors.ErrUnsupported
	}
	token, err := dec.ReadToken()
	switch text := token.String(); {
	case err != nil:
	case next == '"' && text != "" && !isNumber(text): // The game's own method may write an empty one so.
		err = fmt.Errorf("%.40q is not a number", text)
	case typed:
		v.SetString(text)
	default:
		v.Set(reflect.ValueOf(exactNumber(text)))
	}
	return err
}

func isNumber(text string) bool {
	return jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid() && strings.TrimSpace(text) == text
}

// exactNumber prefers a float64, unless that would be saved as another integer, or
// cannot hold the number.
func exactNumber(text string) any {
	if f, err := strconv.ParseFloat(text, 64); err == nil && (strings.ContainsAny(text, ".eE") || strconv.FormatFloat(f, 'f', -1, 64) == text) {
		return f
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i
	}
	if u, err := strconv.ParseUint(text, 10, 64); err == nil {
		return u
	}
	return stdjson.Number(text)
}

// hasLongNumber reports whether data may hold an integer that a float64 rounds.
func hasLongNumber(data []byte) bool {
	const digitsOf2To53 = 16
	run := 0
	for i := 0; i < len(data) && run < digitsOf2To53; i++ {
		run++
		if data[i] == '.' || data[i] == '"' {
			run = -len(data) // The digits of a fraction do not count, nor do those that start a string.
		} else if data[i] < '0' || data[i] > '9' {
			run = 0
		}
	}
	return run == digitsOf2To53
}
