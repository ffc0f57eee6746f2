//go:build js && wasm

package codec_test

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/savekit/savekit/internal/codec"
)

// If this fails, it ends the program with "found bad pointer in Go heap".
func TestEmbeddedMethodsAreFoundSafelyAfterTheHeapWasLarge(t *testing.T) {
	var blocks [][]byte
	for range 600 {
		blocks = append(blocks, make([]byte, 1<<20))
	}
	runtime.KeepAlive(blocks)
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(0))

	type stamp struct{ time.Time }
	for length := range 30 { // Each is a new type.
		if _, err := codec.New(reflect.ArrayOf(length, reflect.TypeFor[stamp]())); err != nil {
			t.Fatal(err)
		}
	}
}
