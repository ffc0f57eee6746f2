//go:build js && wasm

package browser

import (
	"bytes"
	"runtime"
	"sync"
	"syscall/js"
	"time"
)

// Every callback here is called through a promise, and in a goroutine of its
// own. The promise swallows the exception that a Go function throws once its
// program has exited. The goroutine may block, and starts before the browser
// goes on.

var (
	promise  = js.Global().Get("Promise")
	newArray = js.Global().Get("Array")
	ignore   = js.Global().Get("Boolean")
)

// Promise returns a new promise, and the function that fulfils it.
func Promise() (p, resolve js.Value) {
	settlers := newArray.New()
	return promise.New(bind(settlers, "push")), settlers.Index(0)
}

var (
	callbacksMu sync.Mutex
	callbacks   = map[int]func(js.Value){}
	lastID      int

	// One function serves every callback. A js.FuncOf that is made in a synctest
	// bubble would hold the bubble up until the browser had answered.
	dispatch = js.FuncOf(func(_ js.Value, args []js.Value) any {
		callbacksMu.Lock()
		defer callbacksMu.Unlock()
		fn := callbacks[args[0].Int()]
		delete(callbacks, args[0].Int())
		go fn(args[1])
		return nil
	})
)

// Then calls fn with the value of p, unless p is rejected.
func Then(p js.Value, fn func(js.Value)) {
	callbacksMu.Lock()
	defer callbacksMu.Unlock()
	lastID++
	callbacks[lastID] = fn
	promise.Call("resolve", p).Call("then", dispatch.Call("bind", nil, lastID)).Call("catch", ignore)
}

// Once returns a JavaScript function whose first call passes its argument to fn.
func Once(fn func(js.Value)) js.Value {
	p, resolve := Promise()
	Then(p, fn)
	return resolve
}

// After calls fn when delay has passed on the browser's clock.
func After(delay time.Duration, fn func()) {
	_, _ = Method(js.Global(), "setTimeout", Once(func(js.Value) { fn() }), delay.Milliseconds())
}

// Listen calls fn with each event of a kind, for as long as the program runs.
// It captures, so a window hears its document's events too.
func Listen(target js.Value, kind string, fn func(event js.Value)) {
	next := Once(func(event js.Value) {
		Listen(target, kind, fn)
		fn(event)
	})
	_, _ = Method(target, "addEventListener", kind, next, map[string]any{"once": true, "capture": true})
}

// CanWait reports whether a goroutine may wait for the browser. While a
// [js.FuncOf] callback is running the browser is waiting for Go, so that would
// never end. Only the stacks can tell.
func CanWait() bool {
	for size := 16 << 10; ; size *= 4 {
		stacks := make([]byte, size)
		if n := runtime.Stack(stacks, true); n < size {
			return !bytes.Contains(stacks[:n], []byte("syscall/js.handleEvent"))
		}
	}
}
