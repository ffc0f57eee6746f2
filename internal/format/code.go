package format

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"
)

// A code has no character that chat apps turn into markup, a link or an emoji.
const (
	codeName = "savekit"
	codeEnd  = "-end"
	// MaxPasted is the most that may be pasted. It leaves room for base64 and wrapping.
	MaxPasted = MaxStored * 3 / 2
)

// Export returns the code for stored bytes, damaged or not.
func Export(stored []byte) string {
	// Packed text would deflate badly a second time.
	if save, err := Parse(stored); err == nil && save.Compressed() {
		if data, err := save.Open(""); err == nil {
			stored = plainForm(save, data)
		}
	}
	payload := appendDeflated(binary.BigEndian.AppendUint32(nil, uint32(len(stored))), stored)
	payload = binary.BigEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload))
	return codeName + strconv.Itoa(Number) + "-" + base64.RawStdEncoding.EncodeToString(payload) + codeEnd
}

var (
	errNoCode   = fmt.Errorf("%w: it is neither an export code nor a save file", ErrParse)
	errNoStart  = fmt.Errorf("%w: the start of the code is missing; copy all of it, from %q", ErrCorrupt, codeName)
	errCutShort = fmt.Errorf("%w: the code is cut short; copy all of it, up to %q", ErrCorrupt, codeEnd)
	errChanged  = fmt.Errorf("%w: part of the code is missing or was changed; copy it again", ErrCorrupt)
	errOneCase  = fmt.Errorf("%w, and keep its capitals and small letters as they are", errChanged)
)

// readCode returns the stored bytes of the one whole code in text, which it
// overwrites. Words may look like a code's opening, so each is tried.
func readCode(text []byte) ([]byte, error) {
	text = unmangle(text)
	var (
		found        []byte
		number, body = 0, -1 // Of the last opening, while it is not closed.
		problem      = errNoCode
	)
	for i := range text {
		if n, rest, ok := cutOpening(text[i:]); ok {
			number, body, problem = n, len(text)-len(rest), errCutShort
		} else if rest, ok := cutWord(text[i:], codeEnd); ok && 0 <= body && body <= i {
			payload, err := decodeBody(text[body:i])
			if err == nil && number <= Number {
				if found != nil {
					return nil, fmt.Errorf("%w: the code is doubled; paste it once", ErrCorrupt)
				}
				found = payload
			}
			body, problem = -1, err
		} else if ok && errors.Is(problem, errNoCode) && (len(rest) == 0 || !isBase64(rest[0])) {
			problem = errNoStart
		}
	}
	switch {
	case found != nil:
		return inflate(found[4:], int(min(binary.BigEndian.Uint32(found), math.MaxInt32)))
	case number > Number:
		return nil, fmt.Errorf("%w: the code is in format %d; update the game", ErrVersionUnsupported, number)
	}
	return nil, problem
}

// decodeBody returns what a code's checksum covers. White space may be mere
// wrapping. Or a link turned each + into a space, and a mail may then have
// broken its lines at those spaces. The checksum tells which.
func decodeBody(body []byte) ([]byte, error) {
	letters := make([]byte, 0, len(body))
	for _, wasPlus := range []string{"", " ", " \n"} {
		letters = letters[:0]
		for _, c := range body {
			if isBase64(c) {
				letters = append(letters, c)
			} else if strings.IndexByte(wasPlus, c) >= 0 {
				letters = append(letters, '+')
			}
		}
		payload, err := base64.RawStdEncoding.Strict().AppendDecode(nil, letters)
		end := len(payload) - 4
		if err == nil && end >= 4 && crc32.ChecksumIEEE(payload[:end]) == binary.BigEndian.Uint32(payload[end:]) {
			return payload[:end], nil
		}
	}
	if !hasAny(letters, 'A', 'Z') || !hasAny(letters, 'a', 'z') {
		return nil, errOneCase
	}
	return nil, errChanged
}

func hasAny(text []byte, first, last rune) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return first <= r && r <= last })
}

func isBase64(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}

// cutOpening removes "savekit<number>-" from the start of text.
func cutOpening(text []byte) (number int, rest []byte, found bool) {
	if text, found = cutWord(text, codeName); !found {
		return 0, nil, false
	}
	rest = bytes.TrimLeft(text, "0123456789 \n")
	for _, c := range text[:len(text)-len(rest)] {
		if c >= '0' {
			number = min(number*10+int(c-'0'), math.MaxInt32/100)
		}
	}
	rest, found = bytes.CutPrefix(rest, []byte("-"))
	return number, rest, found && number > 0
}

// cutWord removes word from the start of text, in any case and however it is wrapped.
func cutWord(text []byte, word string) (rest []byte, found bool) {
	for i := range len(word) {
		if i > 0 {
			text = bytes.TrimLeft(text, " \n")
		}
		if len(text) == 0 || text[0]|0x20 != word[i] {
			return nil, false
		}
		text = text[1:]
	}
	return text, true
}
