//go:build js && wasm

package browser

import (
	"bytes"
	"sync"
	"syscall/js"
)

// Text crosses through one shared array: that is several times faster than
// the conversions of syscall/js, which also drop a leading U+FEFF.
const scratchSize = 2 << 20

var (
	uint8Array = js.Global().Get("Uint8Array")
	sameValue  = js.Global().Get("Object").Get("is")
	encoder    = js.Global().Get("TextEncoder").New()
	decoder    = js.Global().Get("TextDecoder").New("utf-8", map[string]any{"ignoreBOM": true})

	scratchMu sync.Mutex
	scratch   = uint8Array.New(scratchSize)
)

// String returns text as a JavaScript string. Bytes that are not UTF-8 become
// U+FFFD.
func String(text []byte) js.Value {
	scratchMu.Lock()
	defer scratchMu.Unlock()
	var array js.Value
	if len(text) <= scratchSize {
		array = scratch.Call("subarray", 0, len(text))
	} else {
		array = uint8Array.New(len(text))
	}
	js.CopyBytesToJS(array, text)
	return decoder.Call("decode", array)
}

// UTF8 returns the JavaScript string s as UTF-8. Lone surrogates become U+FFFD.
func UTF8(s js.Value) []byte {
	scratchMu.Lock()
	defer scratchMu.Unlock()
	array := scratch
	size := encoder.Call("encodeInto", s, array).Get("written").Int()
	if size > scratchSize-4 { // The next character may not have fitted.
		array = encoder.Call("encode", s)
		size = array.Length()
	}
	text := make([]byte, size)
	js.CopyBytesToGo(text, array)
	return text
}

// Bytes is like [UTF8], but does not pass a string with lone surrogates off as
// text: the result is then invalid UTF-8.
func Bytes(s js.Value) []byte {
	text := UTF8(s)
	replacement := []byte("\uFFFD")
	if bytes.Contains(text, replacement) && !sameValue.Invoke(s, String(text)).Bool() {
		return bytes.ReplaceAll(text, replacement, []byte{0xFF})
	}
	return text
}
