package history

import (
	"sync"

	"github.com/savekit/savekit/internal/format"
)

// unknownLine is the length taken for a save that does not count its line, such
// as an adopted one. It may be a long run, so it must outlast a few new games.
const unknownLine = 100

func lineOf(h format.Header) int64 {
	if h.Line <= 0 {
		return unknownLine
	}
	return int64(min(h.Line, maxLine))
}

// A Line is a run of saves that each continue the one before. The game starts
// one whenever it loads a save or calls Replace.
type Line struct{ length int }

// Lines knows which line the game is playing, and which each slot holds. The
// zero Lines is ready, and safe for concurrent use.
type Lines struct {
	mu      sync.Mutex
	playing *Line
	slots   map[string]position
}

type position struct {
	line *Line
	from int64 // See format.Header.
}

// Playing returns the line that the game's state belongs to.
func (l *Lines) Playing() *Line {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.playing == nil {
		l.playing = new(Line)
	}
	return l.playing
}

// Replacing starts a line for what Replace stores in a slot. It is a new game,
// unless the game was playing in that slot when something else wrote there: then
// the player has chosen to go on.
func (l *Lines) Replacing(slot string, inConflict bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := new(Line)
	if inConflict && l.playing != nil && l.slots[slot].line == l.playing {
		next.length = l.playing.length
		l.slots[slot] = position{line: next} // If this Replace fails, the next is the same choice.
	}
	l.playing = next
}

// Loading starts a line that goes on from a save. It comes before the game is
// given the save, since that may make it autosave. undo is for a load that fails.
func (l *Lines) Loading(save format.Header) (line *Line, undo func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	was, line := l.playing, &Line{int(lineOf(save))}
	l.playing = line
	return line, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.playing == line {
			l.playing = was
		}
	}
}

// Holds notes that a slot holds a save of a line, or with a nil line, a value
// that nothing continues.
func (l *Lines) Holds(slot string, line *Line, save format.Header) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.slots == nil {
		l.slots = map[string]position{}
	}
	l.slots[slot] = (position{line, save.From})
	if line != nil {
		line.length = max(line.length, save.Line)
	}
}

// Continues reports whether a save of a line continues what a slot holds.
func (l *Lines) Continues(slot string, line *Line) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.slots[slot].line == line
}

// Next fills in the header of a line's next save in a slot.
func (l *Lines) Next(slot string, line *Line, save *format.Header) {
	l.mu.Lock()
	defer l.mu.Unlock()
	save.Line = line.length + 1
	if l.slots[slot].line == line {
		save.From = l.slots[slot].from
	}
}
