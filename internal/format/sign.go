package format

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unicode/utf16"
)

// sign covers the data as JSON, so a signature outlasts a change of compression.
func sign(h Header, data []byte, secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(h.appendTo(nil))
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil)[:16])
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
