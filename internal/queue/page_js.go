//go:build js && wasm

package queue

import (
	"syscall/js"
	"time"

	"github.com/savekit/savekit/internal/browser"
)

// later calls run in a task of its own, after delay. A goroutine would not do:
// it runs before the frame ends.
func later(delay time.Duration, run func()) (cancel func()) {
	var fire js.Func
	fire = callback(func() { fire.Release(); run() })
	id, _ := browser.Method(js.Global(), "setTimeout", fire, max(delay, 0).Milliseconds())
	if delay >= firstRetry && browser.Is(id, js.TypeObject) {
		// Retries may go on for ever, so they must not keep Node from exiting.
		_, _ = browser.Method(id, "unref")
	}
	return func() {
		_, _ = browser.Method(js.Global(), "clearTimeout", id)
		fire.Release()
	}
}

// callback starts a goroutine, because OnError may block and a callback may
// not. It still runs before the browser goes on.
func callback(run func()) js.Func {
	return js.FuncOf(func(js.Value, []js.Value) any { go run(); return nil })
}

// pageHidden reports whether the page may never run a timer again. While a
// game's own pagehide listener runs, the page may still call itself visible.
func pageHidden() bool {
	return browser.Hidden() || browser.Text(browser.Global("event", "type")) == "pagehide"
}

// whenPageHides calls run at each event that may be the page's last. Firefox
// may cut a script short as it closes a tab, but not yet in beforeunload.
func whenPageHides(run func()) (stop func()) {
	listener := callback(run)
	each := func(method string) {
		for _, event := range []string{"visibilitychange", "pagehide", "beforeunload"} {
			// Capturing, the window hears the document's events too. Where there
			// is no window there is no page to hide.
			_, _ = browser.Method(js.Global(), method, event, listener, true)
		}
	}
	each("addEventListener")
	return func() { each("removeEventListener"); listener.Release() }
}
