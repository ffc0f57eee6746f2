package storage

import (
	"fmt"
	"strings"
)

const maxKeyLength = 128

var errKeyRule = fmt.Errorf("%w: use 1 to %d ASCII letters, digits, periods, hyphens or underscores, not starting with a period",
	ErrInvalidKey, maxKeyLength)

// CheckKey returns [ErrInvalidKey] unless key is 1 to 128 ASCII letters,
// digits, periods, hyphens or underscores, not starting with a period.
func CheckKey(key string) error {
	if key == "" || len(key) > maxKeyLength || key[0] == '.' || strings.ContainsFunc(key, forbidden) {
		return errKeyRule
	}
	return nil
}

func forbidden(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '-' && r != '_'
}
