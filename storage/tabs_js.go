//go:build js && wasm

package storage

import (
	"strings"
	"syscall/js"
	"time"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// listen is [browser.Listen] for a function that is given each journal, with mu held.
func listen(target js.Value, kind string, fn func(j *journal, event js.Value)) {
	browser.Listen(target, kind, func(event js.Value) {
		mu.Lock()
		defer mu.Unlock()
		for _, j := range journals {
			fn(j, event)
		}
	})
}

func listenToPage() {
	listen(js.Global(), "storage", (*journal).itemChanged)
	// A game may clear both localStorage and sessionStorage, and then reload.
	listen(js.Global(), "pagehide", func(j *journal, _ js.Value) { j.checkMarker() })
	listen(js.Global(), "visibilitychange", func(j *journal, _ js.Value) {
		if browser.Hidden() {
			j.sendNow()
		} else {
			j.refresh() // A page in the back-forward cache gets no messages.
		}
	})
}

func (j *journal) itemChanged(event js.Value) {
	if !event.Get("storageArea").Equal(browser.Global("localStorage")) {
		return
	}
	if event.Get("key").IsNull() {
		// A page may clear localStorage and then put the items back, which is no reset.
		// A tab that starts before that is known must not take it for a crash.
		if item, _ := j.item(markerKey); j.seen && item.IsNull() {
			j.settle()
			j.send()
		}
		j.clears++
		afterPatience(func() {
			j.clears--
			j.checkMarker()
			j.tell(host.Event{Kind: host.Changed})
		})
	} else if key, ours := strings.CutPrefix(browser.Text(event.Get("key")), j.prefix); ours && j.watched(key) {
		j.changed[key] = true
		if item, _ := j.item(key); !j.loaded || j.clears == 0 && !item.Equal(stub) && j.holder(key, item) != nil {
			j.tellChanged(key)
		} else if !item.Equal(stub) {
			// The history that goes with it should be here before the game looks. If the
			// other tab is an older savekit, none comes.
			afterPatience(func() { j.tellChanged(key) })
		}
	}
}

// afterPatience calls fn, with mu held, once another tab has had time to finish.
func afterPatience(fn func()) {
	browser.After(500*time.Millisecond, func() {
		mu.Lock()
		defer mu.Unlock()
		fn()
	})
}

func (j *journal) tellChanged(key string) {
	if j.changed[key] {
		delete(j.changed, key)
		j.tell(host.Event{Kind: host.Changed, Key: key})
	}
}

// channel carries word of each commit: the store's prefix, and the spilled keys.
var channel js.Value

func listenToOtherTabs() {
	if channel.Truthy() {
		return
	}
	channel, _ = browser.Method(browser.Global("Reflect"), "construct", browser.Global("BroadcastChannel"), []any{databaseName})
	_, _ = browser.Method(channel, "unref") // Under a fake IndexedDB, it would keep Node from exiting.
	browser.Listen(channel, "message", func(event js.Value) {
		mu.Lock()
		defer mu.Unlock()
		news := strings.Split(browser.Text(event.Get("data")), " ")
		if j := journals[news[0]]; j != nil {
			for _, key := range news[1:] {
				j.arriving[key] = true
			}
			j.refresh()
		} else if skipped != nil && skipped[news[0]] == nil {
			skipped[news[0]] = map[string]bool{}
		}
	})
}
