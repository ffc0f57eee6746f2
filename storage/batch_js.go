//go:build js && wasm

package storage

import (
	"slices"

	"github.com/savekit/savekit/internal/browser"
)

// writer is the part of a journal that sends changes to the database.
type writer struct {
	next      *batch              // Takes changes until its transaction starts.
	postponed bool                // The next unlock does not send it.
	pending   []*batch            // Sent, and not yet finished.
	failed    map[string]*failure // By key.
	noRoom    error               // A spilled value has failed, and none has committed since.
	broken    bool                // The same, for a value that localStorage took.
}

// A failure says why the last value of a key, which had spilled, was lost.
type failure struct {
	err    error
	waited bool // A caller has been given err, so the next change ends it.
}

// A batch is the changes of one transaction. They count from when they are
// made, and stop counting if it fails.
type batch struct{ adds, removes []*record }

const (
	maxPending = 16   // Beyond this many batches, changes gather in the next one.
	maxBatch   = 1024 // Beyond this many records, a batch that cannot be sent sheds its removals.
)

func (j *journal) nextBatch() *batch {
	if j.next == nil {
		j.next = &batch{}
	}
	return j.next
}

func (j *journal) add(r *record) {
	r.page = thisPage
	r.id = r.spell(j.prefix)
	j.remember(r)
	b := j.nextBatch()
	b.adds = append(b.adds, r)
	if len(b.adds) > maxBatch && b.adds[0].text == nil {
		j.drop(b.adds[0])
	}
}

func (j *journal) drop(r *record) {
	switch b := j.nextBatch(); {
	case slices.Contains(b.adds, r):
		b.adds = without(b.adds, r)
		j.forget(r)
	case !slices.Contains(b.removes, r):
		b.removes = append(b.removes, r)
		r.removals++
	}
}

// dropKey includes the records that an earlier batch removes, in case it fails.
func (j *journal) dropKey(key string) {
	for _, r := range j.records[key] {
		j.drop(r)
	}
}

// send is sendNow, unless the database is far behind and the page has time.
func (j *journal) send() {
	if len(j.pending) < maxPending || browser.Hidden() {
		j.sendNow()
	}
}

// sendNow starts the next batch. It reads nothing and commits at once, so the
// batch is stored even if the page then closes or hangs, or the program exits.
func (j *journal) sendNow() {
	b := j.next
	if b == nil || slices.Contains(j.pending, b) {
		return
	}
	j.pending = append(j.pending, b)
	seal := func() {
		if j.next == b {
			j.next = nil
		}
	}
	db.transact(func(tx *transaction) { seal(); j.fill(tx, b) }, func(err error) { seal(); j.finish(b, err) })
}

func (j *journal) fill(tx *transaction, b *batch) {
	for _, r := range b.removes {
		tx.request("delete", r.id)
		if r.text != nil && !anyLive(r.text.records) {
			tx.request("delete", startingWith(r.text.chunks(j.prefix)))
		}
	}
	// On a second try, a later batch may have replaced some.
	b.adds = slices.DeleteFunc(b.adds, func(r *record) bool { return !j.knows(r) })
	written := map[*text]bool{nil: true}
	for _, r := range b.adds {
		tx.request("put", true, r.id)
		if !written[r.text] {
			written[r.text] = true
			r.text.write(tx, j.prefix)
		}
	}
	_, _ = browser.Method(tx.tx, "commit")
}
