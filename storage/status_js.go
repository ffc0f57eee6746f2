//go:build js && wasm

package storage

import (
	"strings"
	"sync"
	"sync/atomic"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// persistent is whether the browser has promised not to evict the origin.
var persistent atomic.Bool

func askBrowser(question string) {
	if answer, err := browser.Method(browser.Global("navigator", "storage"), question); err == nil {
		browser.Then(answer, func(granted js.Value) { persistent.CompareAndSwap(false, granted.Truthy()) })
	}
}

func vendor() string { return browser.Text(browser.Global("navigator", "vendor")) }

var askToPersist = sync.OnceFunc(func() {
	if vendor() != "" { // Firefox, which names no vendor, would prompt the player.
		askBrowser("persist")
	}
})

func (*watch) Status() host.Status {
	switch {
	case strings.HasPrefix(vendor(), "Apple") && inForeignFrame():
		return host.Temporary // WebKit empties both stores there when it restarts.
	case persistent.Load():
		return host.Lasting
	}
	return host.Evictable
}

// inForeignFrame reports whether the top page has another origin, even one of
// the same site. Only then is reading its address refused.
func inForeignFrame() bool {
	return browser.Global("top").Truthy() && browser.Global("top", "location", "href").IsUndefined()
}
