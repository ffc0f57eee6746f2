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
	if len(data) > MaxData {
		return nil, tooLarge(len(data))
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
	case !new(Gauge).Fits(text, maxDepth):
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

func tooLarge(size int) error {
	return fmt.Errorf("%w: it is %d bytes, and the limit is %d MiB", storage.ErrTooLarge, size, MaxData>>20)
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
