//go:build js && wasm

// Package browser reaches JavaScript in the ways that cannot end a Go program.
//
// In syscall/js only a call catches an exception: a getter that throws under
// Get, Length or Index takes the runtime down, past recover. So everything
// here is a call.
package browser

import (
	"errors"
	"syscall/js"

	"github.com/hack-pad/safejs"
)

var (
	reflectGet = js.Global().Get("Reflect").Get("get")
	call       = bind(js.Global().Get("Function").Get("prototype").Get("call"), "call")
	toString   = js.Global().Get("String")
)

// bind returns a method as a function, which spares each call its name.
func bind(object js.Value, method string) js.Value { return object.Get(method).Call("bind", object) }

// Thrown is a JavaScript exception, which may be a value of any type.
type Thrown struct{ Value js.Value }

func (t Thrown) Error() string {
	text, err := Call(toString, js.Undefined(), t.Value)
	if err != nil {
		return "an exception that has no description"
	}
	return text.String()
}

// Call calls fn with the given this. An exception comes back as a [Thrown].
func Call(fn, this js.Value, args ...any) (js.Value, error) {
	return caught(safejs.Safe(call).Invoke(append([]any{fn, this}, args...)...))
}

// Method calls a method of object. It may be missing, but not behind a getter
// that throws.
func Method(object js.Value, name string, args ...any) (js.Value, error) {
	return caught(safejs.Safe(object).Call(name, args...))
}

func caught(result safejs.Value, err error) (js.Value, error) {
	if thrown, ok := errors.AsType[js.Error](err); ok {
		return js.Undefined(), Thrown{thrown.Value}
	}
	return safejs.Unsafe(result), err
}

// Get reads a property. It fails if object is not one, or if a getter throws.
func Get(object js.Value, property any) (js.Value, error) {
	return Call(reflectGet, js.Undefined(), object, property)
}

// Is reports whether v has type t. Unlike v.Type, it survives a BigInt.
func Is(v js.Value, t js.Type) bool {
	defer func() { _ = recover() }()
	return v.Type() == t
}

// Global follows a path of properties from the global object. It is undefined
// if any of them is missing or throws.
func Global(path ...string) js.Value {
	v := js.Global()
	for _, property := range path {
		if v.IsUndefined() || v.IsNull() { // To ask would throw, which is slow.
			return js.Undefined()
		}
		v, _ = Get(v, property)
	}
	return v
}

// Text returns the JavaScript string v, or "" if v is not one.
func Text(v js.Value) string {
	if !Is(v, js.TypeString) {
		return ""
	}
	return v.String()
}

// Hidden reports whether the page is out of sight, and so may never run a timer again.
func Hidden() bool { return Global("document", "visibilityState").Equal(hidden) }

var hidden = js.ValueOf("hidden")
