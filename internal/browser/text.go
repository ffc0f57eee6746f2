//go:build js && wasm

package browser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"syscall/js"
)

// Text crosses through one shared array: that is several times faster than
// the conversions of syscall/js, which also drop a leading U+FEFF.
const scratchSize = 2 << 20

// maxLength is beyond anything that savekit accepts. A longer string is not
// copied, because a module's memory never shrinks.
const maxLength = 100 << 20

// ErrTooLong is the only error of [Bytes] and [Copier].
var ErrTooLong = errors.New("the text is too long")

func tooLong(limit int) error { return fmt.Errorf("%w: the limit is %d MiB", ErrTooLong, limit>>20) }

var (
	object     = js.Global().Get("Object")
	uint8Array = js.Global().Get("Uint8Array")
	encoder    = js.Global().Get("TextEncoder").New()
	encodeInto = bind(encoder, "encodeInto")
	decode     = bind(js.Global().Get("TextDecoder").New("utf-8", map[string]any{"ignoreBOM": true}), "decode")

	scratchMu   sync.Mutex
	scratch     = uint8Array.New(scratchSize)
	scratchPart = bind(scratch, "subarray")
)

// String returns text as a JavaScript string. Bytes that are not UTF-8 become
// U+FFFD.
func String(text []byte) js.Value {
	scratchMu.Lock()
	defer scratchMu.Unlock()
	var array js.Value
	if len(text) <= scratchSize {
		array = scratchPart.Invoke(0, len(text))
	} else {
		array = uint8Array.New(len(text))
	}
	js.CopyBytesToJS(array, text)
	return decode.Invoke(array)
}

// Bytes returns the JavaScript string s as UTF-8. It does not pass a string
// with lone surrogates off as text: the result is then invalid UTF-8.
func Bytes(s js.Value) ([]byte, error) {
	text, err := appendUTF8(nil, s)
	replacement := []byte("\uFFFD")
	if bytes.Contains(text, replacement) && !object.Call("is", s, String(text)).Bool() {
		text = bytes.ReplaceAll(text, replacement, []byte{0xFF})
	}
	return text, err
}

// appendUTF8 turns a lone surrogate into U+FFFD.
func appendUTF8(text []byte, s js.Value) ([]byte, error) {
	scratchMu.Lock()
	defer scratchMu.Unlock()
	array := scratch
	size := encodeInto.Invoke(s, array).Get("written").Int()
	if size > scratchSize-4 { // The next character may not have fitted.
		if Length(s) > maxLength {
			return nil, tooLong(maxLength)
		}
		// Under jsdom, the encoder's arrays are not of the class that Go asks for.
		array = uint8Array.New(encoder.Call("encode", s).Get("buffer"))
		size = array.Length()
	}
	text = slices.Grow(text, size)[:len(text)+size]
	js.CopyBytesToGo(text[len(text)-size:], array)
	return text, nil
}

// Length returns the length of the JavaScript string s, in UTF-16 units.
func Length(s js.Value) int { return object.Invoke(s).Length() }

// IsBoxed reports whether v is a String object.
func IsBoxed(v js.Value) bool {
	boxed, err := Call(isPrototypeOf, stringPrototype, v)
	return err == nil && boxed.Bool()
}

var (
	isPrototypeOf   = object.Get("prototype").Get("isPrototypeOf")
	stringPrototype = js.Global().Get("String").Get("prototype")
)

// Copier returns a function that writes a String object's text as UTF-8, a piece
// at a time. The text must have no lone surrogates.
func Copier(s js.Value, limit int) (func(io.Writer) error, error) {
	const pieceLength = 1 << 16
	length := s.Length()
	if length > limit {
		return nil, tooLong(limit)
	}
	return func(w io.Writer) error {
		var text []byte
		for start := 0; start < length; {
			end := min(start+pieceLength, length)
			if end < length && s.Call("charCodeAt", end-1).Int()>>10 == 0xD800>>10 { // The first half of a character.
				end++
			}
			// Even the whole text is sliced, since Node encodes no String object.
			piece := s.Call("slice", start, end)
			text, _ = appendUTF8(text[:0], piece) // A piece is never too long.
			if _, err := w.Write(text); err != nil {
				return err
			}
			start = end
		}
		return nil
	}, nil
}
