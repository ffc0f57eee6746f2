package format

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A code has no character that chat apps turn into markup, a link or an emoji.
const (
	codeName = "savekit"
	codeEnd  = "-end"
	// MaxPasted is the most that may be pasted. It leaves room for base64 and wrapping.
	MaxPasted = MaxStored * 3 / 2
)

// Export returns the code for stored bytes, sound or not.
func Export(stored []byte) string {
	// Packed text would deflate badly a second time.
	if save, err := Parse(stored); err == nil && save.Compressed() {
		if data, err := save.Open(""); err == nil {
			stored = encode(save.Header, data, save.signature, false)
		}
	}
	payload := appendDeflated(binary.BigEndian.AppendUint32(nil, uint32(len(stored))), stored)
	payload = binary.BigEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload))
	return codeName + strconv.Itoa(Number) + "-" + base64.RawStdEncoding.EncodeToString(payload) + codeEnd
}

// Import returns the stored bytes in what a player pasted: a code, with any
// wrapping and any words around it, or a save file's own text.
func Import(pasted []byte) ([]byte, error) {
	if len(pasted) > MaxPasted {
		return nil, tooLarge(len(pasted))
	}
	text := bytes.TrimFunc(toText(pasted), isFiller)
	// A chat app's code fence may name the language.
	if file := bytes.TrimSpace(bytes.TrimPrefix(text, []byte("json"))); bytes.HasPrefix(file, []byte("{")) {
		return file, nil
	}
	code := string(bytes.Map(func(r rune) rune {
		if isFiller(r) {
			return -1
		}
		return r
	}, text))
	number, rest, found := cutOpening(code)
	body, _, ended := strings.Cut(rest, codeEnd)
	_, _, doubled := cutOpening(rest)
	switch {
	case !found && strings.HasSuffix(code, codeEnd):
		return nil, fmt.Errorf("%w: the start of the code is missing; copy all of it, from %q", ErrCorrupt, codeName)
	case !found:
		return nil, fmt.Errorf("%w: it is neither an export code nor a save file", ErrParse)
	case number > Number:
		return nil, fmt.Errorf("%w: the code is in format %d; update the game", ErrVersionUnsupported, number)
	case doubled:
		return nil, fmt.Errorf("%w: the code is doubled; paste it once", ErrCorrupt)
	case !ended:
		return nil, fmt.Errorf("%w: the code is cut short; copy all of it, up to %q", ErrCorrupt, codeEnd)
	}
	payload, err := base64.RawStdEncoding.Strict().DecodeString(body)
	end := len(payload) - 4
	if err != nil || end < 4 || crc32.ChecksumIEEE(payload[:end]) != binary.BigEndian.Uint32(payload[end:]) {
		return nil, fmt.Errorf("%w: part of the code is missing or was changed; copy it again", ErrCorrupt)
	}
	return inflate(payload[4:end], int(min(binary.BigEndian.Uint32(payload), math.MaxInt32)))
}

// cutOpening finds the first "savekit<number>-" in text.
func cutOpening(text string) (number int, rest string, found bool) {
	for {
		if _, text, found = strings.Cut(text, codeName); !found {
			return 0, "", false
		}
		digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
		rest, found = strings.CutPrefix(text[len(digits):], "-")
		if number, err := strconv.Atoi(digits); err == nil && found {
			return number, rest, true
		}
	}
}

// isFiller matches what wrapping and quoting add: white space, invisible
// characters and the marks of a quoted mail.
func isFiller(r rune) bool {
	return r == '>' || r == '`' || unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}
