package format

import (
	"strings"
	"unicode/utf8"
)

// dashes are what keyboards and editors put in place of a hyphen. A Japanese
// keyboard's hyphen key types the last.
const dashes = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\uFE58\uFE63\u30FC"

// unmangle undoes, in place, what links, phones, chat apps and mail do to a
// code. The result is printable ASCII and line feeds.
func unmangle(text []byte) []byte {
	// An escape may be split by an invisible character, and may stand for one.
	return toASCII(unescape(toASCII(text)))
}

// toASCII gives each character its plain form. It drops those that have none,
// and the marks of quoting.
func toASCII(text []byte) []byte {
	out, previous := text[:0], rune(0)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '>' || r == '`' || r == '\\' || r == ' ' && previous == '>':
		case ' ' <= r && r <= '~' || r == '\n':
			out = append(out, byte(r))
		case r == '\u00A0': // Web pages write some spaces this way.
			out = append(out, ' ')
		case strings.ContainsRune(dashes, r):
			out = append(out, '-')
		case '！' <= r && r <= '～': // The full-width forms.
			out = append(out, byte(r-'！'+'!'))
		}
		text, previous = text[size:], r
	}
	return out
}

// unescape undoes percent-encoding in one pass, however many times it was
// applied: each byte that an escape yields may itself be part of an escape.
func unescape(text []byte) []byte {
	out := text[:0]
	for _, c := range text {
		if (c == ' ' || c == '\n') && insideEscape(out) {
			continue // The line was wrapped there.
		}
		out = append(out, c)
		for n := len(out); n >= 3 && out[n-3] == '%'; n = len(out) {
			high, low := hexValue(out[n-2]), hexValue(out[n-1])
			if high < 0 || low < 0 {
				break
			}
			out = append(out[:n-3], byte(high<<4|low))
		}
	}
	return out
}

// insideEscape reports whether text ends with part of an escape, or with a
// byte of a character that takes several.
func insideEscape(text []byte) bool {
	n := len(text)
	return n > 0 && (text[n-1] == '%' || text[n-1] >= utf8.RuneSelf) || n > 1 && text[n-2] == '%'
}

func hexValue(c byte) int { return strings.IndexByte("0123456789abcdef", c|0x20) }
