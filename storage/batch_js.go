//go:build js && wasm

package storage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// writer is the part of a journal that sends changes to the database.
type writer struct {
	next    *batch           // Takes changes until its transaction starts.
	pending []*batch         // Sent, and not yet finished.
	failed  map[string]error // Why the last value of a key, which had spilled, was lost.
	full    error            // A spilled value has failed, and none has committed since.
	broken  bool             // The same, for a value that localStorage took.
}

// A batch is the changes of one transaction. They count from when they are
// made, and stop counting if it fails.
type batch struct{ adds, removes []*record }

const (
	maxPending = 16      // Beyond this many batches, changes gather in the next one.
	maxRescued = 1 << 20 // The length of the largest copy that may fall back to localStorage.
	maxBatch   = 4096    // Beyond this many records, a batch that cannot be sent sheds its removals.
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
	if b.adds = append(b.adds, r); len(b.adds) > maxBatch && b.adds[0].text == nil {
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

// send starts the next batch. It reads nothing and commits at once, so the batch
// is stored even if the page then closes or hangs, or the program exits.
func (j *journal) send() {
	b := j.next
	if b == nil || slices.Contains(j.pending, b) || len(j.pending) >= maxPending && !hidden() {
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

func (j *journal) finish(b *batch, err error) {
	j.pending = without(j.pending, b)
	if err == nil {
		j.committed(b)
	} else {
		j.aborted(b, err)
	}
	j.send()
}

func (j *journal) committed(b *batch) {
	for _, r := range b.removes {
		j.forget(r)
	}
	news := []string{j.prefix}
	for _, r := range b.adds {
		r.stored = true
		j.broken = j.broken && r.text == nil
		if r.spilled() {
			j.full = nil
			news = append(news, r.key)
		}
	}
	_, _ = browser.Method(channel, "postMessage", strings.Join(news, " "))
	// Only now may the value that a spilled one replaces leave localStorage.
	for _, key := range news[1:] {
		if item, err := getItem(j.prefix + key); err == nil {
			if r := j.holder(key, item); r != nil && r.spilled() {
				j.putStub(key)
			}
		}
	}
	if !j.readOn.Equal(db.connection) {
		j.refresh() // It may be another database by now.
	}
}

func (j *journal) aborted(b *batch, cause error) {
	if !errors.Is(cause, ErrQuota) {
		cause = fmt.Errorf("%w, and IndexedDB failed: %w", ErrQuota, cause)
	}
	for _, r := range b.removes {
		r.removals--
	}
	for _, r := range b.adds {
		if r.spilled() {
			j.full = cause
			if item, _ := getItem(j.prefix + r.key); j.holder(r.key, item) == r {
				j.failed[r.key] = cause
				j.tell(host.Event{Kind: host.Failed, Key: r.key, Err: cause})
			} else if r.live() && j.knows(r) { // Another tab has written the key since.
				j.tellLost(r)
			}
		} else if key, isCopy := strings.CutPrefix(r.key, copyPrefix); isCopy && r.live() && r.text.length <= maxRescued && !slices.ContainsFunc(r.text.records, (*record).spilled) {
			_ = j.putItem(key, r.text) // That is where history lives when IndexedDB does not work.
		}
	}
	for _, r := range b.adds {
		j.forget(r)
	}
	if len(b.adds) > 0 && !slices.ContainsFunc(b.adds, (*record).spilled) {
		// localStorage has the changes, so what they replace can go and make room.
		j.broken = true
		for _, r := range b.removes {
			j.drop(r)
		}
	}
}
