//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/storage"
)

// publishWaiting is publish for a function that waits for the browser. It runs
// once the call has returned, and its result comes in a promise.
func publishWaiting(fn func(arguments) error) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		promise, resolve := browser.Promise()
		browser.Then(js.Undefined(), func(js.Value) {
			resolve.Invoke(resultOf(func() (fields, error) { return nil, fn(args) }))
		})
		return promise
	})
}

// ready loads the stores of the given games, and any others that the page is
// likely to open.
func ready(keys arguments) error {
	for _, key := range keys {
		storage.New(browser.Text(key))
	}
	host.Preload()
	return nil
}

func stored(args arguments) error {
	p, err := profileOf(args.at(0))
	if err != nil {
		return err
	}
	return p.Stored()
}
