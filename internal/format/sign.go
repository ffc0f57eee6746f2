package format

import (
	"fmt"
	"hash/fnv"
	"unicode/utf16"
)

// sign covers the data as JSON, so a signature outlasts a change of compression.
// The secret ships with the game, so a cryptographic hash would add no security,
// only 50 KB to the download.
func sign(h Header, data []byte, secret string) string {
	hash := fnv.New64a()
	for _, part := range [][]byte{h.appendTo([]byte(secret)), data, []byte(secret)} {
		_, _ = hash.Write(part)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (s *Save) signedBy(secret string, data []byte) bool {
	if s.Bare {
		return s.signature == zxSign(s.Header, data, secret)
	}
	return s.signature == sign(s.Header, data, secret)
}

// zxSign is zx-kit's signature: FNV-1a, fed UTF-16 units in place of bytes,
// which package hash/fnv cannot do.
func zxSign(h Header, data []byte, secret string) string {
	const basis, prime = 2166136261, 16777619
	hash := uint32(basis)
	for _, unit := range utf16.Encode([]rune(fmt.Sprintf("%d|%d|%s|%s", h.Version, h.Timestamp, data, secret))) {
		hash = (hash ^ uint32(unit)) * prime
	}
	return fmt.Sprintf("%08x", hash)
}
