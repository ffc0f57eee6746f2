//go:build !js

package storage

import (
	"math/big"
	"strings"
)

// fileName returns a name for key that no file system refuses or confuses with
// another key's. An ordinary lower-case key is its own name. Any other is put
// in lower case, behind a hexadecimal mask of its capitals and a plus sign:
// "Hero.save" is "1+hero.save", and "con" is "0+con". The ending is kept, for
// rules like *.save, except that Windows would drop a final period.
func fileName(key string) string {
	lower := strings.ToLower(key)
	endsInPeriod := strings.HasSuffix(key, ".")
	if lower == key && !endsInPeriod && !isDevice(key) {
		return key
	}
	var capitals big.Int
	for i := range len(key) {
		if key[i] != lower[i] {
			capitals.SetBit(&capitals, i, 1)
		}
	}
	if endsInPeriod {
		lower += "+"
	}
	return capitals.Text(16) + "+" + lower
}

// keyOfFile undoes fileName. It reports false for a name that is no key's.
func keyOfFile(name string) (string, bool) {
	key := name
	if mask, lower, ok := strings.Cut(name, "+"); ok {
		capitals, ok := new(big.Int).SetString(mask, 16)
		if !ok {
			return "", false
		}
		letters := []byte(strings.TrimSuffix(lower, "+"))
		for i := range letters {
			letters[i] -= byte(capitals.Bit(i)) * ('a' - 'A')
		}
		key = string(letters)
	}
	return key, CheckKey(key) == nil && fileName(key) == name
}

// isDevice reports whether Windows reserves the name, with any extension.
func isDevice(name string) bool {
	switch base, _, _ := strings.Cut(name, "."); base {
	case "con", "prn", "aux", "nul":
		return true
	default:
		return len(base) == 4 && (base[:3] == "com" || base[:3] == "lpt") && '0' <= base[3] && base[3] <= '9'
	}
}
