//go:build js && wasm

package main

import (
	"strconv"
	"syscall/js"

	"github.com/savekit/savekit/storage"
)

// A place is an empty store, and the baseline's key beside it.
type place struct {
	store *storage.Storage
	local js.Value
}

var places int

func newPlace() place {
	places++
	return place{storage.New("bench" + strconv.Itoa(places)), js.Global().Get("localStorage")}
}

func (p place) remove()           { p.local.Call("clear") }
func (p place) read() []byte      { return []byte(p.local.Call("getItem", "bare").String()) }
func (p place) write(data []byte) { p.local.Call("setItem", "bare", string(data)) }

// offer hands save to the page's frame loop, and never returns. As in
// Ebitengine, the game's code runs on a goroutine within the frame's task.
func offer(save func()) {
	js.Global().Call("offer", js.FuncOf(func(js.Value, []js.Value) any { go save(); return nil }))
	select {}
}
