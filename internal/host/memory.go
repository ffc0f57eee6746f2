package host

import "runtime/debug"

// CollectAfter frees what one step of saving has left behind, if the state's size
// is huge. By itself, Go would let the heap double first, and a browser never
// takes memory back.
func CollectAfter(size int) {
	if size > 16<<20 {
		debug.FreeOSMemory()
	}
}
