package format

import (
	"fmt"
	"hash"
	"hash/fnv"
	"unicode/utf16"
)

// A signature covers the data as JSON, so it outlasts a change of compression.
// The secret ships with the game, so a cryptographic hash would add no security,
// only 50 KB to the download.
func startSignature(h Header, secret string) hash.Hash64 {
	signer := fnv.New64a()
	_, _ = signer.Write(h.appendSigned([]byte(secret)))
	return signer
}

func endSignature(signer hash.Hash64, secret string) string {
	_, _ = signer.Write([]byte(secret))
	return fmt.Sprintf("%016x", signer.Sum64())
}

func (s *Save) signedBy(secret string, data []byte) bool {
	if s.Bare {
		return s.signature == zxSign(s.Header, data, secret)
	}
	signer := startSignature(s.Header, secret)
	_, _ = signer.Write(data)
	return s.signature == endSignature(signer, secret)
}

// zxSign is zx-kit's signature: FNV-1a, fed UTF-16 units in place of bytes,
// which package hash/fnv cannot do.
func zxSign(h Header, data []byte, secret string) string {
	const basis, prime = 2166136261, 16777619
	sum := uint32(basis)
	for _, unit := range utf16.Encode([]rune(fmt.Sprintf("%d|%d|%s|%s", h.Version, h.Timestamp, data, secret))) {
		sum = (sum ^ uint32(unit)) * prime
	}
	return fmt.Sprintf("%08x", sum)
}
