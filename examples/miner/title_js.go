package main

import "syscall/js"

// setTitle names the tab, which ebiten.SetWindowTitle leaves alone.
func setTitle(title string) { js.Global().Get("document").Set("title", title) }
