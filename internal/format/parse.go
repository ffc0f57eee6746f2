package format

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/savekit/savekit/storage"
)

// A Save is a sound save, whose data has not been looked at yet.
type Save struct {
	Header
	// Bare is set for an object with only a version, a timestamp and data, as
	// zx-kit or a person writes it. It names no game and has no checksum.
	Bare bool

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
		return parseMembers(stored, true)
	}
	text, err := tidy(stored)
	if errors.Is(err, storage.ErrTooLarge) {
		// No save is written that deep, but a lost quote turns text into brackets.
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	} else if err != nil {
		return nil, err
	}
	if intact(text) {
		return parseMembers(text, true)
	}
	// Some tools also escape every letter outside ASCII, and respell fractions.
	if plain, err := jsontext.AppendFormat(nil, text, lenient, jsontext.CanonicalizeRawFloats(true)); err == nil && intact(plain) {
		return parseMembers(plain, true)
	}
	return parseMembers(text, false)
}

// lenient spares the decoder from tracking names.
var lenient = jsontext.AllowDuplicateNames(true)

// members is what an object's members say, before it is known to be a save.
type members struct {
	Save
	number                   int64
	hasVersion, hasTimestamp bool
	ours                     bool // It has a member that only savekit writes.
	zxSignature              string
}

func parseMembers(text []byte, isIntact bool) (*Save, error) {
	var m members
	err := m.read(text, isIntact)
	switch {
	case m.number > Number:
		return nil, fmt.Errorf("%w: the save is in format %d, and this savekit reads format %d; update the game",
			ErrVersionUnsupported, m.number, Number)
	case m.ours && !isIntact:
		return nil, fmt.Errorf("%w: its checksum does not match, so it was damaged or edited", ErrCorrupt)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	case !m.hasVersion || !m.hasTimestamp || m.payload == nil:
		return nil, fmt.Errorf(`%w: it needs "version", "timestamp" and "data"`, ErrCorrupt)
	case !m.ours:
		m.Bare, m.signature, m.Sequence = true, m.zxSignature, SequenceAt(m.Timestamp)
	}
	return &m.Save, nil
}

// SequenceAt returns the sequence number of a save that has only a time.
func SequenceAt(timestamp int64) int64 { return min(max(timestamp, 0), 1<<52) }

func (m *members) read(text []byte, isIntact bool) error {
	d := newDecoder(text)
	return eachMember(d, func(name string) (stop bool, err error) {
		switch {
		case name == "data" && isIntact: // It is the last member, so it need not be scanned.
			m.payload = bytes.TrimSuffix(bytes.TrimPrefix(text[d.InputOffset():], []byte(":")), []byte("}"))
			return true, nil
		case name == "data":
			m.payload, err = d.ReadValue()
			m.payload = bytes.Clone(m.payload)
		case name == "version":
			m.hasVersion, err = true, readInt(d, name, &m.Version)
		case name == "timestamp":
			m.hasTimestamp, err = true, readInt(d, name, &m.Timestamp)
		case name == "sig":
			err = readString(d, name, &m.zxSignature)
		case name == "savekit":
			m.ours, err = true, readInt(d, name, &m.number)
		case name == "checksum" || name == "sequence" && !isIntact:
			m.ours, err = true, d.SkipValue()
		case isIntact:
			err = m.readOurs(d, name)
		default:
			err = d.SkipValue()
		}
		return false, err
	})
}

func (m *members) readOurs(d *jsontext.Decoder, name string) (err error) {
	switch name {
	case "signature":
		return readString(d, name, &m.signature)
	case "game":
		return readString(d, name, &m.Game)
	case "slot":
		return readString(d, name, &m.Slot)
	case "sequence":
		return readInt(d, name, &m.Sequence)
	case "deflated":
		return readInt(d, name, &m.deflated)
	case "summary":
		m.Summary, err = readSummary(d)
		return err
	default:
		return d.SkipValue()
	}
}

// ParseSummary reads a JSON object of strings. A number or the like becomes its text.
func ParseSummary(text []byte) (map[string]string, error) { return readSummary(newDecoder(text)) }

func readSummary(d *jsontext.Decoder) (map[string]string, error) {
	summary := map[string]string{}
	err := eachMember(d, func(key string) (bool, error) {
		token, err := d.ReadToken()
		if token.Kind() == '{' || token.Kind() == '[' {
			return true, fmt.Errorf("%q is not a string", key)
		}
		summary[key] = token.String()
		return false, err
	})
	if err != nil {
		return nil, fmt.Errorf("in the summary: %w", err)
	}
	return summary, nil
}

func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), lenient, jsontext.AllowInvalidUTF8(true))
}

// eachMember calls visit, which reads the value, for each member of an object.
func eachMember(d *jsontext.Decoder, visit func(name string) (stop bool, err error)) error {
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.New("it is not a JSON object")
	}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if stop, err := visit(token.String()); stop || err != nil {
			return err
		}
	}
}

func readString(d *jsontext.Decoder, name string, into *string) error {
	token, err := d.ReadToken()
	if err != nil || token.Kind() != '"' {
		return fmt.Errorf("%q is not a string", name)
	}
	*into = token.String()
	return nil
}

// readInt accepts any spelling of a whole number that JavaScript holds exactly.
func readInt[N int | int64](d *jsontext.Decoder, name string, into *N) error {
	value, _ := d.ReadValue()
	n, err := strconv.ParseFloat(string(value), 64)
	if err != nil || math.Abs(n) > 1<<53 || float64(N(n)) != n {
		return fmt.Errorf("%q is not a whole number", name)
	}
	*into = N(n)
	return nil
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
