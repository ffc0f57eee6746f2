//go:build js && wasm

package storage

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
)

// A text is a value. A save and its copy share one, in memory and on disk.
type text struct {
	id      string
	length  int
	value   js.Value // A string, which takes none of Go's memory.
	records []*record
}

func newText(value js.Value) *text {
	return &text{id: strconv.FormatUint(rand.Uint64(), 36), length: browser.Length(value), value: value}
}

// chunkLength keeps a chunk under 64 KiB. Chromium drops a larger value that is
// written as the page closes.
const chunkLength = 30_000

// chunks returns the start of the keys that the text is stored under.
func (t *text) chunks(prefix string) string { return prefix + " ~" + t.id + "/" }

var slice = browser.Global("String", "prototype", "slice")

func (t *text) write(tx *transaction, prefix string) {
	tx.carries(t.length)
	for at := 0; at < t.length; at += chunkLength {
		chunk, _ := browser.Call(slice, t.value, at, at+chunkLength)
		tx.request("put", chunk, fmt.Sprintf("%s%09d", t.chunks(prefix), at))
	}
}

// uncollected counts the characters that have been read since Go last collected
// its garbage. Only that lets go of a JavaScript string, and a tab that does
// nothing but follow another makes too little garbage to start it.
var uncollected int

// read leaves the value undefined if a chunk is missing.
func (t *text) read(request js.Value) {
	if value := request.Get("result").Call("join", ""); browser.Length(value) == t.length {
		t.value = value
	}
	uncollected += t.length
	if uncollected > 32<<20 {
		uncollected = 0
		go runtime.GC()
	}
}
