//go:build js && wasm

package storage

import (
	"errors"
	"slices"
	"time"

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
		return full{errors.New("IndexedDB does not answer")}
	}
	for k, f := range w.failed {
		if wanted(k) {
			err, f.waited = errors.Join(err, f.err), true
		}
	}
	return err
}

func (w *watch) Pending(key string) bool {
	mu.Lock()
	defer mu.Unlock()
	return slices.ContainsFunc(w.records[key], func(r *record) bool { return r.spilled() && r.live() && !r.stored })
}

func (w *watch) Postpone() (start func()) {
	mu.Lock()
	defer mu.Unlock()
	w.postponed = true
	return func() {
		mu.Lock()
		defer mu.Unlock()
		w.postponed = false
		w.send()
	}
}

func (w *watch) Send() {
	mu.Lock()
	defer mu.Unlock()
	w.sendNow()
}

func (w *watch) Drain() {
	mu.Lock()
	defer mu.Unlock()
	w.awaitLoad()
	w.await(func(*record) bool { return true })
}

func (w *watch) Stop() {
	mu.Lock()
	defer mu.Unlock()
	w.watches = without(w.watches, w)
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
