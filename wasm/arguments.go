//go:build js && wasm

package main

import (
	"fmt"
	"math"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/storage"
)

// arguments come from JavaScript, so any may be missing or of any type.
type arguments []js.Value

func (a arguments) at(i int) js.Value {
	if i < len(a) {
		return a[i]
	}
	return js.Undefined()
}

func absent(v js.Value) bool { return v.IsUndefined() || v.IsNull() }

func number(v js.Value) (n float64, ok bool) {
	if !browser.Is(v, js.TypeNumber) || v.IsNaN() {
		return 0, false
	}
	return v.Float(), true
}

func integer(v js.Value, what string) (int, error) {
	n, ok := number(v)
	if !ok || n != math.Trunc(n) || math.Abs(n) >= 1<<53 {
		return 0, fmt.Errorf("%s must be a whole number", what)
	}
	return int(n), nil
}

func text(v js.Value, what string) ([]byte, error) {
	if !browser.Is(v, js.TypeString) {
		return nil, fmt.Errorf("%s must be a string", what)
	}
	return browser.Bytes(v)
}

// slotName accepts a number too, as zx-kit does.
func slotName(v js.Value) (string, error) {
	if absent(v) {
		return "", nil
	}
	if _, ok := number(v); ok {
		v = js.Global().Call("String", v)
	}
	name, err := text(v, "a slot's name")
	if err != nil {
		return "", fmt.Errorf("%w: %w", storage.ErrInvalidKey, err)
	}
	return string(name), nil
}
