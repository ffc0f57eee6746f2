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
	MaxData    = 64 << 20         // Bytes of a state's JSON.
	MaxStored  = MaxData + 64<<10 // The same, with its header.
	MaxDepth   = 512              // Levels of nesting. A few thousand overflow a browser's stack.
	MaxSummary = 2 << 10          // Bytes in a summary's keys and values.
)

// Package profile documents these.
var (
	ErrParse              = errors.New("not a save")
	ErrCorrupt            = errors.New("the save is corrupt")
	ErrVersionUnsupported = errors.New("unsupported version")
	ErrTampered           = errors.New("the save was edited: its signature is wrong or missing")
)

// Header is all that a save holds besides its data.
type Header struct {
	Game      string
	Slot      string
	Sequence  int64
	Version   int
	Timestamp int64 // Unix milliseconds.
	Summary   map[string]string
}

// Every save starts with these bytes and eight digits of checksum.
const (
	opening     = `{"savekit":1,"checksum":"`
	checksumEnd = len(opening) + 8
)

// Encode returns the stored form of a save. data must be compact JSON. The
// save is signed unless secret is empty, and deflated if compress is set and
// it is not small.
func Encode(h Header, data []byte, secret string, compress bool) []byte {
	signature := ""
	if secret != "" {
		signature = sign(h, data, secret)
	}
	return encode(h, data, signature, compress)
}

func encode(h Header, data []byte, signature string, compress bool) []byte {
	text := append(make([]byte, 0, 512), opening+`00000000"`...)
	if signature != "" {
		text = appendString(text, `,"signature":`, signature)
	}
	text = h.appendTo(text)
	if compress && len(data) >= compressFrom {
		text = appendInt(text, `,"deflated":`, int64(len(data)))
		text = appendPacked(append(text, `,"data":"`...), data)
		text = append(text, `"}`...)
	} else {
		text = bytes.Join([][]byte{text, []byte(`,"data":`), data, []byte(`}`)}, nil)
	}
	copy(text[len(opening):], checksum(text))
	return text
}

func (h Header) appendTo(text []byte) []byte {
	text = appendString(text, `,"game":`, h.Game)
	text = appendString(text, `,"slot":`, h.Slot)
	text = appendInt(text, `,"sequence":`, h.Sequence)
	text = appendInt(text, `,"version":`, int64(h.Version))
	text = appendInt(text, `,"timestamp":`, h.Timestamp)
	if len(h.Summary) == 0 {
		return text
	}
	before := `,"summary":{`
	for _, key := range slices.Sorted(maps.Keys(h.Summary)) {
		text = appendString(appendString(text, before, key), ":", h.Summary[key])
		before = ","
	}
	return append(text, '}')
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

// intact reports whether text is, byte for byte, what encode returned.
func intact(text []byte) bool {
	return len(text) > checksumEnd && bytes.HasPrefix(text, []byte(opening)) &&
		bytes.Equal(text[len(opening):checksumEnd], checksum(text))
}
