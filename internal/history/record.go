package history

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
)

// A kind says how a copy came about. It is the first letter of its facts.
type kind byte

const (
	saved     kind = 's' // This device saved it.
	received  kind = 'r' // It turned up in the slot.
	ended     kind = 'e' // Kept: this device went on with another line of play.
	overtaken kind = 'o' // Kept: something from outside took its place.
	partial   kind = 'p' // Kept: the game has loaded only part of it. It may still be in the slot.
	damaged   kind = 'd' // Kept: it is not a save that this savekit can read.
)

// A record is what is known of a copy without reading it. All of that is in the
// copy's key, so there is no index to lose or to keep in step.
type record struct {
	kind kind
	// clock is the history's own time in milliseconds. It follows the wall
	// clock, but never backwards and never by more than longestGap at once.
	clock int64
	wall  int64 // Unix seconds.
	line  int64 // The length of the line of play that led to it.
	size  int64 // The room that it takes: bytes, or UTF-16 units in a scarce store.
	sum   uint32

	// Where it is now. It is moved if that is not where it belongs.
	key   string
	apart bool // It is in the place for copies, and not in the store.
}

func (r record) kept() bool { return r.kind != saved && r.kind != received }

func (r record) id() string { return fmt.Sprintf("%08x", r.sum) }

// sumOf covers the slot too, so that another slot's copy never passes for this one's.
func sumOf(stem string, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(stem)), crc32.IEEETable, value)
}

// The ending is not ".save", because history belongs to the device, and a sync
// tool must leave it alone.
const copyEnding = ".copy"

// ending returns ".<kind>-<clock>-<wall>-<line>-<size>-<sum>.copy", in base 36.
func (r record) ending() string {
	text := append(make([]byte, 0, 64), '.', byte(r.kind))
	for _, n := range [...]int64{r.clock, r.wall, r.line, r.size, int64(r.sum)} {
		text = strconv.AppendInt(append(text, '-'), n, 36)
	}
	return string(append(text, copyEnding...))
}

// These keep a key within 128 characters, whatever a header or a file's name says.
const (
	maxClock = 1 << 50
	maxWall  = 1 << 35
	maxLine  = 1 << 30
)

func parseEnding(ending string) (r record, ok bool) {
	fields := strings.Split(strings.TrimSuffix(ending, copyEnding), "-")
	if len(fields) != 6 || len(fields[0]) != 2 || !strings.Contains("sreopd", fields[0][1:]) {
		return r, false
	}
	var n [5]int64
	for i := range n {
		n[i], _ = strconv.ParseInt(fields[i+1], 36, 64)
	}
	r = record{kind: kind(fields[0][1]), clock: n[0], wall: n[1], line: n[2], size: n[3], sum: uint32(n[4])}
	return r, r.ending() == ending && r.clock < 2*maxClock && r.wall <= maxWall && r.line <= maxLine && r.size <= maxSlotBytes
}

// units returns the length of UTF-8 text in UTF-16.
func units(text []byte) (n int) {
	for _, b := range text {
		n += int(unitsOfByte[b>>4])
	}
	return n
}

// A byte's high bits say whether it starts a character, and how long a one.
var unitsOfByte = [16]byte{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 2}
