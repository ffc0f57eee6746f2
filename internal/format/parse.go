package format

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/savekit/savekit/storage"
)

// A Save has passed its checks, but its data has not been looked at yet.
type Save struct {
	Header
	// Bare is set for an object with only a version, a timestamp and data, as
	// zx-kit or a person writes it. It names no game and has no checksum.
	Bare bool
	// Edited is set for a save whose checksum a person has deleted.
	Edited bool

	signature string
	deflated  int // The size of the data's JSON, if payload is compressed.
	payload   []byte
}

// Damaged reports whether an error from [Parse] means that the bytes are bad,
// and not just beyond this version.
func Damaged(err error) bool { return errors.Is(err, ErrParse) || errors.Is(err, ErrCorrupt) }

// Parse checks stored bytes and reads their header. The result may refer to
// stored.
func Parse(stored []byte) (*Save, error) {
	if intact(stored) {
		return parseMembers(stored, true, false)
	}
	text, err := tidy(stored)
	if errors.Is(err, storage.ErrTooLarge) {
		// No save is written that deep, but a lost quote turns text into brackets.
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	} else if err != nil {
		return nil, err
	}
	if intact(text) {
		return parseMembers(text, true, false)
	}
	// Some tools also escape every letter outside ASCII, and respell fractions.
	if plain, err := jsontext.AppendFormat(nil, text, lenient, jsontext.CanonicalizeRawFloats(true)); err == nil && intact(plain) {
		return parseMembers(plain, true, false)
	}
	return parseMembers(text, false, false)
}

// ParseAsTyped is for a save that [Parse] calls edited. It ignores the checksum.
func ParseAsTyped(stored []byte) (*Save, error) {
	text, err := tidy(stored)
	if err != nil {
		return nil, err
	}
	return parseMembers(text, false, true)
}

func parseMembers(text []byte, isIntact, asTyped bool) (*Save, error) {
	var m members
	err := m.read(text, isIntact)
	if m.ours {
		err = cmp.Or(err, m.flaw)
	}
	switch {
	case m.number > Number && checksumFits(text):
		return nil, fmt.Errorf("%w: its format number was changed", ErrCorrupt)
	case m.number > Number:
		return nil, fmt.Errorf("%w: the save is in format %d, and this savekit reads format %d; update the game",
			ErrVersionUnsupported, m.number, Number)
	case m.hasChecksum && !isIntact && !asTyped:
		return nil, ErrEdited
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	case !m.hasVersion || !m.hasTimestamp || m.payload == nil:
		return nil, fmt.Errorf(`%w: it needs "version", "timestamp" and "data"`, ErrCorrupt)
	case !m.ours:
		m.Save = Save{Header: Header{Version: m.Version, Timestamp: m.Timestamp}, Bare: true, signature: m.zxSignature, payload: m.payload}
	}
	if !m.hasSequence {
		m.Sequence = SequenceAt(m.Timestamp)
	}
	m.Edited = m.ours && !isIntact
	if m.Edited && m.deflated != 0 {
		// An editor may have escaped the packed text, or put plain data in its place.
		if packed, err := jsontext.AppendUnquote(nil, m.payload); err == nil {
			m.payload = packed
		} else {
			m.deflated = 0
		}
	}
	return &m.Save, nil
}

// Open returns the save's data as JSON. Unless secret is empty, it checks the
// signature too.
func (s *Save) Open(secret string) (data []byte, err error) {
	data = s.payload
	if s.deflated != 0 {
		if data, err = unpack(s.payload, s.deflated); err != nil {
			return nil, err
		}
	}
	if secret != "" && !s.signedBy(secret, data) {
		return nil, ErrTampered
	}
	return data, nil
}

// Signed reports whether the save carries a signature, right or wrong.
func (s *Save) Signed() bool { return s.signature != "" }

// Compressed reports whether the save's data is deflated.
func (s *Save) Compressed() bool { return s.deflated != 0 }
