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
	case strings.HasPrefix(vendor(), "Apple") && inCrossSiteFrame():
		return host.Temporary // WebKit empties both stores there when it restarts.
	case persistent.Load():
		return host.Lasting
	}
	return host.Evictable
}

func inCrossSiteFrame() bool {
	ancestors, _ := browser.Method(browser.Global("Array"), "from", browser.Global("location", "ancestorOrigins"))
	top, _ := browser.Method(ancestors, "pop")
	return top.Truthy() && site(browser.Text(top)) != site(browser.Text(browser.Global("location", "origin")))
}

// site returns the last two labels of an origin's host. Pages are not told the
// public suffixes, so two sites under one like co.uk pass for the same.
func site(origin string) string {
	_, name, _ := strings.Cut(origin, "://")
	name, _, _ = strings.Cut(name, ":")
	labels := strings.Split(name, ".")
	return strings.Join(labels[max(len(labels)-2, 0):], ".")
}
