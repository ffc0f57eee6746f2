package format

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/savekit/savekit/storage"
)

// A bundle holds several saves for one code: a line with their number, and then
// a line for each.
const bundleOpening = "savekit bundle of "

// MaxBundled is the most saves that a bundle may hold.
const MaxBundled = 10_000

// Bundle joins saves that are not compressed.
func Bundle(saves [][]byte) ([]byte, error) {
	lines := append([][]byte{[]byte(bundleOpening + strconv.Itoa(len(saves)))}, saves...)
	size := 0
	for _, line := range lines {
		size += len(line) + 1
	}
	if size > MaxStored {
		return nil, tooLarge(size)
	}
	return bytes.Join(lines, []byte("\n")), checkCount(len(saves))
}

// IsBundle tells a bundle from a single save.
func IsBundle(stored []byte) bool { return bytes.HasPrefix(stored, []byte(bundleOpening)) }

// Unbundle returns the saves in a bundle, or a single save as it is.
func Unbundle(stored []byte) ([][]byte, error) {
	if !IsBundle(stored) {
		return [][]byte{stored}, nil
	}
	count := bytes.Count(stored, []byte("\n"))
	if err := checkCount(count); err != nil {
		return nil, err
	}
	lines := bytes.Split(stored, []byte("\n"))
	if count == 0 || string(lines[0]) != bundleOpening+strconv.Itoa(count) {
		return nil, fmt.Errorf("%w: some of its saves are missing; export them again", ErrCorrupt)
	}
	return lines[1:], nil
}

func checkCount(count int) error {
	if count > MaxBundled {
		return fmt.Errorf("%w: it has %d slots, and the limit is %d", storage.ErrTooLarge, count, MaxBundled)
	}
	return nil
}
