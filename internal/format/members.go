package format

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// members is what an object's members say, before it is known to be a save.
type members struct {
	Save
	number                                int64
	hasVersion, hasTimestamp, hasSequence bool
	hasChecksum                           bool
	ours                                  bool // It has a member that only savekit writes.
	zxSignature                           string
	flaw                                  error // In a member that means nothing to a bare save.
}

func (m *members) read(text []byte, isIntact bool) error {
	d := newDecoder(text)
	return eachMember(d, func(name string) (stop bool, err error) {
		if name == "data" && isIntact { // It is the last member, so it need not be scanned.
			m.payload = bytes.TrimSuffix(bytes.TrimPrefix(text[d.InputOffset():], []byte(":")), []byte("}"))
			return true, nil
		}
		if rest, ok := bytes.CutPrefix(text[d.InputOffset():], []byte(`:"`)); name == "thumbnail" && isIntact && ok {
			// Scanning it as JSON would be most of the cost of a listing.
			m.Thumbnail, rest, _ = bytes.Cut(rest, []byte(`"`))
			return true, m.readAfterThumbnail(rest)
		}
		value, err := d.ReadValue()
		switch name {
		case "data":
			m.payload = bytes.Clone(value)
		case "version":
			m.hasVersion, err = true, readInt(value, name, &m.Version)
		case "timestamp":
			m.hasTimestamp, err = true, readInt(value, name, &m.Timestamp)
		case "sig":
			err = readString(value, name, &m.zxSignature)
		case "savekit":
			m.ours, err = true, readInt(value, name, &m.number)
		case "checksum":
			m.ours, m.hasChecksum = true, true
		default:
			if flaw := m.readOurs(name, value, isIntact); flaw != nil {
				m.flaw = flaw
			}
		}
		return false, err
	})
}

// readAfterThumbnail reads the two members that may follow it.
func (m *members) readAfterThumbnail(rest []byte) (err error) {
	rest, m.payload, _ = bytes.Cut(bytes.TrimSuffix(rest, []byte("}")), []byte(`,"data":`))
	if size, ok := bytes.CutPrefix(rest, []byte(`,"deflated":`)); ok {
		return readInt(size, "deflated", &m.deflated)
	}
	return nil
}

func (m *members) readOurs(name string, value []byte, isIntact bool) (err error) {
	switch name {
	case "signature":
		return readString(value, name, &m.signature)
	case "game":
		return readString(value, name, &m.Game)
	case "slot":
		return readString(value, name, &m.Slot)
	case "sequence":
		m.ours, m.hasSequence = true, true
		return readInt(value, name, &m.Sequence)
	case "line":
		return readInt(value, name, &m.Line)
	case "from":
		return readInt(value, name, &m.From)
	case "deflated":
		return readInt(value, name, &m.deflated)
	case "thumbnail":
		m.Thumbnail, _ = jsontext.AppendUnquote(nil, value) // A bad one never costs the save.
		return nil
	case "summary":
		m.Summary, err = ParseSummary(value)
		return err
	}
	if isIntact {
		return nil // A later savekit has added it.
	}
	// It may be the checksum, with damage in its name.
	return fmt.Errorf("it has no checksum, and an unknown member %.40q", name)
}

// ParseSummary reads a JSON object of strings. A number or the like becomes its text.
func ParseSummary(text []byte) (map[string]string, error) {
	summary, d := map[string]string{}, newDecoder(text)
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

// lenient spares the decoder from tracking names.
var lenient = jsontext.AllowDuplicateNames(true)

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

func readString(value []byte, name string, into *string) error {
	text, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		return fmt.Errorf("%q is not a string", name)
	}
	*into = string(text)
	return nil
}

// readInt also accepts a fraction or exponent, for a whole number that
// JavaScript holds exactly.
func readInt[N int | int64](value []byte, name string, into *N) error {
	n, err := strconv.ParseInt(string(value), 10, 64)
	if f, floatErr := strconv.ParseFloat(string(value), 64); err != nil && math.Abs(f) <= 1<<53 && f == math.Trunc(f) {
		n, err = int64(f), floatErr
	}
	if err != nil || int64(N(n)) != n {
		return fmt.Errorf("%q is not a whole number", name)
	}
	*into = N(n)
	return nil
}
