//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/storage"
)

// promised makes a JavaScript function of one that waits for the browser. begin is
// called at once. What it returns runs after the call, and settles its promise.
func promised(begin func(arguments) (wait func() error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		wait := begin(args)
		promise, resolve := browser.Promise()
		browser.Then(js.Undefined(), func(js.Value) {
			resolve.Invoke(resultOf(func() (fields, error) { return nil, wait() }))
		})
		return promise
	})
}

// ready loads the stores of the given games, and any others that the page is
// likely to open.
func ready(keys arguments) func() error {
	return func() error {
		for _, key := range keys {
			storage.New(browser.Text(key))
		}
		host.Preload()
		return nil
	}
}

// stored finds its profile at once, since the game may close that next.
func stored(args arguments) func() error {
	p, err := profileOf(args.at(0))
	if err != nil {
		return func() error { return err }
	}
	return p.Stored
}
