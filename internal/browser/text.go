//go:build js && wasm

package browser

import (
	"bytes"
	"fmt"
	"sync"
	"syscall/js"
)

// Text crosses through one shared array: that is several times faster than
// the conversions of syscall/js, which also drop a leading U+FEFF.
const scratchSize = 2 << 20

// maxLength is beyond anything that savekit accepts. A longer string is not
// copied, because a module's memory never shrinks.
const maxLength = 100 << 20

// ErrTooLong is the only error of [Bytes].
var ErrTooLong = fmt.Errorf("the text is over %d million characters", maxLength/1_000_000)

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
	text, err := UTF8(s)
	replacement := []byte("\uFFFD")
	if bytes.Contains(text, replacement) && !object.Call("is", s, String(text)).Bool() {
		text = bytes.ReplaceAll(text, replacement, []byte{0xFF})
	}
	return text, err
}

// UTF8 is a quicker [Bytes] for a string known to have no lone surrogates. s may
// be a String object too.
func UTF8(s js.Value) ([]byte, error) {
	scratchMu.Lock()
	defer scratchMu.Unlock()
	array := scratch
	size := encodeInto.Invoke(s, array).Get("written").Int()
	if size > scratchSize-4 { // The next character may not have fitted.
		if object.Invoke(s).Length() > maxLength {
			return nil, ErrTooLong
		}
		array = encoder.Call("encode", s)
		size = array.Length()
	}
	text := make([]byte, size)
	js.CopyBytesToGo(text, array)
	return text, nil
}
