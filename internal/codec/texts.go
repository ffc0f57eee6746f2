package codec

import "unicode/utf8"

// knownTexts are the longer strings that the last walk found valid, in its
// order. Most are the very same strings at the next save, and to compare a
// string with itself takes no time, where to check it is most of the walk.
type knownTexts struct {
	list []string
	next int
}

// valid reports whether text is UTF-8. Nothing is remembered once the state's
// size so far is large, which bounds the memory that stays in use.
func (k *knownTexts) valid(text string, size int) bool {
	if len(text) < 32 || k == nil || size > largeState {
		return utf8.ValidString(text)
	}
	if k.next == len(k.list) {
		k.list = append(k.list, "")
	}
	if k.list[k.next] != text && !utf8.ValidString(text) {
		return false
	}
	k.list[k.next] = text
	k.next++
	return true
}

// rewind forgets what this walk did not reach, and makes ready for the next.
func (k *knownTexts) rewind() {
	clear(k.list[k.next:])
	k.next = 0
}
