package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/savekit/savekit/storage"
)

// toText returns a file's text, as its byte-order mark says to read it. The
// result may refer to file.
func toText(file []byte) []byte {
	if rest, ok := bytes.CutPrefix(file, []byte{0xFF, 0xFE}); ok {
		return fromUTF16(rest, 1)
	}
	if rest, ok := bytes.CutPrefix(file, []byte{0xFE, 0xFF}); ok {
		return fromUTF16(rest, 0)
	}
	return bytes.TrimPrefix(file, []byte("\uFEFF"))
}

// fromUTF16 converts units whose high byte is at index high. Half a unit, or
// half a surrogate pair, becomes U+FFFD.
func fromUTF16(units []byte, high int) []byte {
	first := func() rune {
		if len(units) < 2 {
			return utf8.RuneError
		}
		return rune(units[high])<<8 | rune(units[1-high])
	}
	text := make([]byte, 0, len(units)/2)
	for len(units) > 0 {
		r := first()
		units = units[min(2, len(units)):]
		if pair := utf16.DecodeRune(r, first()); pair != utf8.RuneError {
			r, units = pair, units[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

// tidy returns a compact copy of a JSON file, as any editor may have left it.
// It fails with [ErrParse], or for too deep a nesting with
// [storage.ErrTooLarge].
func tidy(file []byte) ([]byte, error) {
	return compact(toText(file), MaxDepth+1)
}

// TidyData is tidy for a state that comes from outside. It checks its size too.
func TidyData(data []byte) ([]byte, error) {
	if err := CheckSize(data); err != nil {
		return nil, err
	}
	return compact(toText(data), MaxDepth)
}

// compact's errors reach players, so they leave out the parser's own words.
func compact(text jsontext.Value, maxDepth int) ([]byte, error) {
	switch {
	case len(text) == 0:
		return nil, fmt.Errorf("%w: it is empty", ErrParse)
	case len(bytes.TrimLeft(text, "\x00")) == 0:
		return nil, fmt.Errorf("%w: it holds only NUL bytes", ErrParse)
	case !utf8.Valid(text):
		return nil, fmt.Errorf("%w: it is not UTF-8 text, or is cut short", ErrParse)
	case deeper(text, maxDepth):
		return nil, errTooDeep
	}
	text = bytes.Clone(text)
	err := text.Compact()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%w: it is cut short", ErrParse)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("%w: part of it is missing or was changed, near byte %d", ErrParse, syntax.ByteOffset+1)
	}
	return text, err
}

var errTooDeep = fmt.Errorf("%w: it nests deeper than %d levels", storage.ErrTooLarge, MaxDepth)

// CheckSize fails if a state's JSON is longer than [MaxData].
func CheckSize(data []byte) error {
	if len(data) > MaxData {
		return tooLarge(len(data))
	}
	return nil
}

func tooLarge(size int) error {
	return fmt.Errorf("%w: it is %d bytes, and the limit is %d MiB", storage.ErrTooLarge, size, MaxData>>20)
}

// CheckDepth fails if a state's JSON nests deeper than [MaxDepth].
func CheckDepth(data []byte) error {
	if deeper(data, MaxDepth) {
		return errTooDeep
	}
	return nil
}

// CheckSummary fails if a summary is longer than [MaxSummary].
func CheckSummary(summary map[string]string) error {
	size := 0
	for key, value := range summary {
		size += len(key) + len(value)
	}
	if size > MaxSummary {
		return fmt.Errorf("%w: the summary is %d bytes, and the limit is %d", storage.ErrTooLarge, size, MaxSummary)
	}
	return nil
}

func deeper(text []byte, limit int) bool {
	_, tooDeep := measure(text, limit)
	return tooDeep
}

// measure returns the length of the object or array that text starts with, or
// of all text if that never closes. It counts brackets without recursing, so
// that it can run before any parser that does.
func measure(text []byte, maxDepth int) (length int, tooDeep bool) {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			if depth--; depth == 0 {
				return i + 1, false
			}
		}
	}
	return len(text), depth > maxDepth
}
