//go:build js && wasm

package storage

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/savekit/savekit/internal/browser"
)

// A marker is one item in localStorage, with the time of the store's first
// change and the stamp of its last. A browser writes localStorage to disk as a
// whole, so after a crash the marker says which records that has lost.
//
// A missing marker is either a crash before it ever reached the disk, or
// localStorage.clear(). It counts as the second only if this tab's session has
// seen the marker, or some tab has seen it at an age when it must be on disk, or
// has heard of a clear().
type marker struct {
	born      int64
	lastStamp int64 // The highest that this tab knows of.
	ownStamp  int64 // The last that this tab put in the marker.
	baseline  int64 // The last that it found there, apart from its own.
	seen      bool
	cleared   bool // localStorage was cleared before the journal was loaded.
}

const (
	markerKey  = ".stamp" // No key of a store starts with a period.
	settledKey = "marker:settled"
	settledAge = 2 * time.Minute
)

// now is by the browser's clock, which all tabs share, in milliseconds.
func now() int64 { return int64(jsNow.Invoke().Float()) }

var jsNow = browser.Global("Date", "now")

// checkMarker reads the marker, and empties the journal if localStorage has
// been cleared.
func (j *journal) checkMarker() {
	item, err := j.item(markerKey)
	if err != nil {
		return
	}
	if item.IsNull() {
		j.born = 0
		if j.seen || !j.loaded && j.sessionSawMarker() {
			j.seen, j.cleared = false, true
			j.reset(j.all())
		}
		return
	}
	born, last, _ := strings.Cut(item.String(), " ")
	j.born, _ = strconv.ParseInt(born, 10, 64)
	if stamp, _ := strconv.ParseInt(last, 10, 64); stamp != j.ownStamp {
		j.baseline, j.lastStamp = stamp, max(j.lastStamp, stamp)
	}
	j.sawMarker()
	if j.records[settledKey] == nil && now()-j.born > settledAge.Milliseconds() {
		j.settle()
	}
}

// settle tells every later start that a missing marker means clear().
func (j *journal) settle() {
	if j.loaded && j.records[settledKey] == nil {
		j.add(&record{key: settledKey, marked: true})
	}
}

// reset spares what was saved while there was no room for a marker, since a
// missing marker says nothing about that.
func (j *journal) reset(records []*record) {
	for _, r := range records {
		if r.marked {
			j.drop(r)
		}
	}
	j.send()
}

// advanceMarker returns the stamp for a new change, and whether the marker took it.
func (j *journal) advanceMarker() (stamp int64, marked bool) {
	at := now()
	j.lastStamp = max(j.lastStamp+1, at)
	if j.born == 0 {
		j.born = at
	}
	// The width is fixed, so a full origin still has room to replace it.
	if err := j.setItem(markerKey, fmt.Sprintf("%014d %014d", j.born, j.lastStamp)); err != nil {
		return j.lastStamp, false
	}
	j.ownStamp = j.lastStamp
	j.sawMarker()
	return j.lastStamp, true
}

func (j *journal) sawMarker() {
	if !j.seen {
		j.seen = true
		_, _ = browser.Method(browser.Global("sessionStorage"), "setItem", j.prefix+markerKey, "seen")
	}
}

func (j *journal) sessionSawMarker() bool {
	item, _ := browser.Method(browser.Global("sessionStorage"), "getItem", j.prefix+markerKey)
	return item.Truthy()
}
