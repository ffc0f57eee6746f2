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

// json/v2 takes a json.Number for a string, and puts every number in an empty
// interface as a float64, which rounds integers above 2^53. These options mend
// both, at some cost in speed.
var (
	typedNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(readNumber))
	exactNumbers = json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(readNumber), json.UnmarshalFromFunc(readUntyped)))
)

// numberOptions returns the cheapest options that read data's numbers exactly.
func (s *survey) numberOptions(data []byte) json.Options {
	switch {
	case s.untyped && hasLongNumber(data):
		return exactNumbers
	case s.numbers:
		return typedNumbers
	}
	return json.JoinOptions()
}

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

func isNumber(text jsontext.Value) bool {
	return text.Kind() == '0' && text.IsValid() && len(strings.TrimSpace(string(text))) == len(text)
}

func readNumber(dec *jsontext.Decoder, n *stdjson.Number) error {
	if kind := dec.PeekKind(); kind != '0' && kind != '"' || atKey(dec.StackIndex(dec.StackDepth())) {
		return errors.ErrUnsupported // It is null, an error, or a map's key.
	}
	token, err := dec.ReadToken()
	if *n = stdjson.Number(token.String()); err == nil && !isNumber(jsontext.Value(*n)) {
		err = fmt.Errorf("%.40q is not a number", *n)
	}
	return err
}

func readUntyped(dec *jsontext.Decoder, pointer any) error {
	v := reflect.ValueOf(pointer).Elem()
	if v.Kind() != reflect.Interface || dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	number, err := exactNumber(string(text))
	v.Set(reflect.ValueOf(number))
	return err
}

// exactNumber prefers a float64, unless that would be saved as another integer.
func exactNumber(text string) (any, error) {
	f, err := strconv.ParseFloat(text, 64)
	if strings.ContainsAny(text, ".eE") || strconv.FormatFloat(f, 'f', -1, 64) == text {
		return f, err
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i, nil
	}
	if u, err := strconv.ParseUint(text, 10, 64); err == nil {
		return u, nil
	}
	return stdjson.Number(text), nil
}
