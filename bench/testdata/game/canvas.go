package main

import "syscall/js"

func main() {
	canvas := js.Global().Get("document").Call("querySelector", "canvas").Call("getContext", "2d")
	var frame js.Func
	frame = js.FuncOf(func(js.Value, []js.Value) any {
		canvas.Call("fillText", update(), 10, 10)
		return js.Global().Call("requestAnimationFrame", frame)
	})
	frame.Invoke()
	select {}
}
