package history

import (
	"slices"
	"strings"

	"github.com/savekit/savekit/internal/format"
)

// The first savekit kept copies under <game>.<slot>.start.save, .recent.save
// and .kept-<n>.save. They count as history at once, and get their new keys
// when the slot is next read or written.

func isFormat1(ending string) bool {
	number, isKept := strings.CutPrefix(strings.TrimSuffix(ending, ".save"), ".kept-")
	return ending == ".start.save" || ending == ".recent.save" ||
		isKept && strings.HasSuffix(ending, ".save") && number != "" && strings.Trim(number, "0123456789") == ""
}

// withFormat1 adds the records of such copies, as older than all the others.
func (h *History) withFormat1(copies []record, stem string, keys []string) []record {
	var old []record
	for _, key := range keys {
		value, found, err := h.Store.LoadBytes(key)
		if !found {
			h.Reporter.Warn("", err) // It stays where it is, and blocks nothing.
			continue
		}
		r := record{kind: damaged, size: h.sizeOf(value, false), sum: sumOf(stem, value), key: key}
		if save, err := format.Parse(value); err == nil {
			r.kind, r.line = received, lineOf(save.Header)
			r.clock, r.wall = min(save.Order(), maxClock), min(max(save.Timestamp/1000, 0), maxWall)
			if _, ending, _ := h.Shelf.Split(key); strings.HasPrefix(ending, ".kept-") {
				r.kind = ended
			}
		}
		old = append(old, r)
	}
	next := int64(maxClock + 1)
	for _, r := range copies {
		next = min(next, r.clock)
	}
	sortByClock(old)
	for i := range slices.Backward(old) {
		old[i].clock = max(min(old[i].clock, next-1), 0)
		next = old[i].clock
	}
	return append(copies, old...)
}
