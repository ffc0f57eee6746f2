//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/savekit/savekit/storage"
)

// A place is an empty store, and the baseline's key beside it.
type place struct {
	store *storage.Storage
	local js.Value
}

func newPlace() place { return place{storage.New("bench"), js.Global().Get("localStorage")} }

func (p place) remove()           { p.local.Call("clear") }
func (p place) read() []byte      { return []byte(p.local.Call("getItem", "bare").String()) }
func (p place) write(data []byte) { p.local.Call("setItem", "bare", string(data)) }
