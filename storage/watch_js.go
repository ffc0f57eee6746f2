//go:build js && wasm

package storage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// A watch is the [host.Watch] on a journal.
type watch struct {
	*journal
	owns   func(key string) bool
	listen func(host.Event)
	events []host.Event
}

func (j *journal) watch(owns func(string) bool, listen func(host.Event)) host.Watch {
	w := &watch{journal: j, owns: owns, listen: listen}
	defer w.deliver()
	mu.Lock()
	defer mu.Unlock()
	j.watches = append(j.watches, w)
	j.tellLosers(true)
	return w
}

func (j *journal) watched(key string) bool {
	return slices.ContainsFunc(j.watches, func(w *watch) bool { return w.owns(key) })
}

func (j *journal) tell(event host.Event) {
	for _, w := range j.watches {
		if event.Key == "" || w.owns(event.Key) {
			w.events = append(w.events, event)
			go w.deliver()
		}
	}
}

func (w *watch) deliver() {
	mu.Lock()
	events := w.events
	w.events = nil
	mu.Unlock()
	for _, event := range events {
		w.listen(event)
	}
}

// commitPatience is how long a commit may take, apart from its size.
const commitPatience = 10 * time.Second

func (w *watch) Wait(key string) (err error) {
	wanted := func(k string) bool { return k == key || key == "" && w.owns(k) }
	defer w.deliver()
	mu.Lock()
	defer mu.Unlock()
	if !w.await(func(r *record) bool { return r.spilled() && wanted(r.key) }) && db.silent {
		return fmt.Errorf("%w, and IndexedDB does not answer", ErrQuota)
	}
	for k, failure := range w.failed {
		if wanted(k) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (w *watch) Drain() {
	mu.Lock()
	defer mu.Unlock()
	w.awaitLoad()
	w.await(func(*record) bool { return true })
}

// await waits for the batches so far that add a wanted record, and reports
// whether they have finished.
func (j *journal) await(wanted func(*record) bool) bool {
	var batches []*batch
	for _, b := range append(slices.Clip(j.pending), j.next) {
		if b != nil && slices.ContainsFunc(b.adds, wanted) {
			batches = append(batches, b)
		}
	}
	done := func() bool {
		return !slices.ContainsFunc(batches, func(b *batch) bool { return b == j.next || slices.Contains(j.pending, b) })
	}
	db.await(commitPatience, done)
	return done()
}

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
		if hidden() {
			j.send()
		} else {
			j.refresh() // A page in the back-forward cache gets no messages.
		}
	})
}

func hidden() bool { return browser.Text(browser.Global("document", "visibilityState")) == "hidden" }

func (j *journal) itemChanged(event js.Value) {
	if !event.Get("storageArea").Equal(browser.Global("localStorage")) {
		return
	}
	if event.Get("key").IsNull() {
		j.checkMarker()
		j.tell(host.Event{Kind: host.Changed})
	} else if key, ours := strings.CutPrefix(browser.Text(event.Get("key")), j.prefix); ours && j.watched(key) {
		j.changed[key] = true
		if item, _ := getItem(j.prefix + key); !j.loaded || !item.Equal(stub) && j.holder(key, item) != nil {
			j.tellChanged(key)
		} else if !item.Equal(stub) {
			// The history that goes with it should be here before the game looks. If the
			// other tab is an older savekit, none comes.
			browser.After(changePatience, func() {
				mu.Lock()
				defer mu.Unlock()
				j.tellChanged(key)
			})
		}
	}
}

const changePatience = 500 * time.Millisecond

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
	listen(channel, "message", func(j *journal, event js.Value) {
		if news := strings.Split(browser.Text(event.Get("data")), " "); news[0] == j.prefix {
			for _, key := range news[1:] {
				j.arriving[key] = true
			}
			j.refresh()
		}
	})
}
