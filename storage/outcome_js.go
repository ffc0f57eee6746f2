//go:build js && wasm

package storage

import (
	"slices"
	"strings"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// maxRescued is the length of the largest copy that may fall back to localStorage.
const maxRescued = 1 << 20

// finish acts on the outcome of a batch.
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
			j.noRoom = nil
			j.tell(host.Event{Kind: host.Committed, Key: r.key})
			news = append(news, r.key)
		}
	}
	_, _ = browser.Method(channel, "postMessage", strings.Join(news, " "))
	// Only now may the value that a spilled one replaces leave localStorage.
	for _, key := range news[1:] {
		if item, err := j.item(key); err == nil {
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
	for _, r := range b.removes {
		r.removals--
	}
	adds := b.adds
	if slices.ContainsFunc(adds, (*record).spilled) {
		j.noRoom = full{cause}
		j.tellFailed(adds)
		j.redoRemovals(b)
	} else if len(adds) > 0 {
		j.broken = true
		if j.rescueCopies(adds) {
			for _, r := range b.removes {
				j.drop(r) // localStorage has the changes, so what they replace can make room.
			}
		} else {
			j.tell(host.Event{Kind: host.Failed, Err: full{cause}})
		}
	}
	for _, r := range adds {
		j.forget(r)
	}
}

// redoRemovals removes again what a failed batch did not mean to replace, so that
// a deletion works in a full database.
func (j *journal) redoRemovals(b *batch) {
	for _, r := range b.removes {
		replaces := func(added *record) bool {
			return added.text != nil && (added.key == r.key || added.isCopy() && r.isCopy())
		}
		if !slices.ContainsFunc(b.adds, replaces) {
			j.drop(r)
		}
	}
}

func (j *journal) tellFailed(adds []*record) {
	for _, r := range adds {
		if !r.spilled() || !r.live() || !j.knows(r) {
			continue
		}
		if j.holds(r) {
			j.failed[r.key] = &failure{err: j.noRoom}
			j.tell(host.Event{Kind: host.Failed, Key: r.key, Err: j.noRoom})
		} else {
			j.tellLost(r) // Another tab has written the key since.
		}
	}
}

// rescueCopies puts copies where history lives when IndexedDB does not work. It
// reports whether each is safe there, or is of a value that a key still holds.
func (j *journal) rescueCopies(adds []*record) (safe bool) {
	safe = true
	for _, r := range adds {
		if key, isCopy := strings.CutPrefix(r.key, copyPrefix); isCopy && r.live() {
			rescued := r.text.length <= maxRescued && j.putItem(key, r.text) == nil
			safe = safe && (rescued || len(r.text.records) > 1)
		}
	}
	return safe
}
