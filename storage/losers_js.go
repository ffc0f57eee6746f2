//go:build js && wasm

package storage

import (
	"slices"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// tellLosers hands the watchers each value that was stored and is not its key's.
// Its record stays until the key is next written. Except at the start, a key
// that has no holder is passed over: a newer record is usually on its way.
func (j *journal) tellLosers(atStart bool) {
	untold := func(r *record) bool { return r.text != nil && (r.stored || r.outdated()) && r.live() && !r.told }
	for key, records := range j.records {
		if len(records) == 1 && !atStart || !slices.ContainsFunc(records, untold) || !inLocalStorage(key) || !j.watched(key) {
			continue
		}
		item, err := j.item(key)
		holder := j.holder(key, item)
		if err != nil || holder == nil && !atStart {
			continue
		}
		for _, r := range records {
			if untold(r) && (holder == nil || holder.text == nil || !holder.text.value.Equal(r.text.value)) {
				j.tellLost(r)
			}
		}
	}
}

func (j *journal) tellLost(r *record) {
	r.told = true
	event := host.Event{Kind: host.Lost, Key: r.key}
	if r.outdated() {
		event.Kind = host.Outdated
	}
	event.Value, _ = browser.Bytes(r.text.value)
	j.tell(event)
}
