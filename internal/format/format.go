// Package format turns a save into stored bytes and export codes, and back.
// docs/format.md describes both. It does no I/O.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Number is the format that this version writes, and the newest that it reads.
const Number = 1

// Limits on a save.
const (
	MaxData    = 64 << 20          // Bytes of a state's JSON.
	MaxStored  = MaxData + 128<<10 // The same, with its header.
	MaxDepth   = 512               // Levels of nesting. A few thousand overflow a browser's stack.
	MaxSummary = 2 << 10           // Bytes in a summary's keys and values.
)

// Package profile documents these.
var (
	ErrParse              = errors.New("not a save")
	ErrCorrupt            = errors.New("the save is corrupt")
	ErrVersionUnsupported = errors.New("unsupported version")
	ErrTampered           = errors.New("the save was edited: its signature is wrong or missing")
	ErrEdited             = fmt.Errorf(`%w: its checksum does not match, and it looks edited; to load it as typed, delete its "checksum" member`, ErrCorrupt)
)

// Header is all that a save holds besides its data.
type Header struct {
	Game      string
	Slot      string
	Sequence  int64
	Version   int
	Timestamp int64 // Unix milliseconds.
	Summary   map[string]string
	Thumbnail Thumbnail
	Line      int   // How many saves led to this one, itself included; 0 if that is unknown.
	From      int64 // The sequence of the save from another device that this one continues.
}

// Order ranks saves, the latest highest. It is the sequence, unless that is so
// high that later saves could not follow it.
func (h Header) Order() int64 {
	if h.Sequence < 0 || h.Sequence >= 3<<51 {
		return SequenceAt(h.Timestamp)
	}
	return h.Sequence
}

// SequenceAt returns the sequence number of a save that has only a time.
func SequenceAt(timestamp int64) int64 { return min(max(timestamp, 1), 1<<52) }

// Every save starts with these bytes and eight digits of checksum.
const (
	opening     = `{"savekit":1,"checksum":"`
	checksumEnd = len(opening) + 8
)

func (h Header) appendSigned(text []byte) []byte {
	text = appendString(text, `,"game":`, h.Game)
	text = appendString(text, `,"slot":`, h.Slot)
	text = appendInt(text, `,"sequence":`, h.Sequence)
	text = appendInt(text, `,"version":`, int64(h.Version))
	text = appendInt(text, `,"timestamp":`, h.Timestamp)
	return AppendSummary(text, h.Summary)
}

// AppendSummary adds a "summary" member to a JSON object, unless it is empty.
func AppendSummary(text []byte, summary map[string]string) []byte {
	if len(summary) == 0 {
		return text
	}
	before := `,"summary":{`
	for _, key := range slices.Sorted(maps.Keys(summary)) {
		text = appendString(appendString(text, before, key), ":", summary[key])
		before = ","
	}
	return append(text, '}')
}

const thumbnailOpening = `,"thumbnail":"`

// appendUnsigned adds the members that a reader of format 1 need not know, and
// that its signature therefore cannot cover.
func (h Header) appendUnsigned(text []byte) []byte {
	if h.Line > 0 {
		text = appendInt(text, `,"line":`, int64(h.Line))
	}
	if h.From > 0 {
		text = appendInt(text, `,"from":`, h.From)
	}
	if len(h.Thumbnail) > 0 {
		text = append(append(append(text, thumbnailOpening...), h.Thumbnail...), '"')
	}
	return text
}

func appendString(text []byte, before, s string) []byte {
	text, _ = jsontext.AppendQuote(append(text, before...), s) // Invalid UTF-8 becomes U+FFFD.
	return text
}

func appendInt(text []byte, before string, n int64) []byte {
	return strconv.AppendInt(append(text, before...), n, 10)
}

// checksum covers all of text that follows the checksum's own digits.
func checksum(text []byte) []byte {
	return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(text[checksumEnd:]))
}

// intact reports whether text is, byte for byte, what a Writer made.
func intact(text []byte) bool { return bytes.HasPrefix(text, []byte(opening)) && checksumFits(text) }

func checksumFits(text []byte) bool {
	return len(text) > checksumEnd && bytes.Equal(text[len(opening):checksumEnd], checksum(text))
}
