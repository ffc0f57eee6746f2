package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// compressFrom is the size below which a save stays readable in any store.
const compressFrom = 2 << 10

// newDeflater is the quickest kind: stronger ones cost the frame far more time
// than they save space, and add 50 KB to the download.
func newDeflater(out io.Writer) io.WriteCloser { return flate.NewStatelessWriter(out) }

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func appendDeflated(dst, data []byte) []byte {
	out := bytes.NewBuffer(slices.Grow(dst, len(data)/4))
	w := newDeflater(out)
	_, _ = w.Write(data) // A Buffer accepts everything.
	_ = w.Close()
	return out.Bytes()
}

// inflate returns exactly size bytes, so a bomb costs no more than it declares.
func inflate(deflated []byte, size int) ([]byte, error) {
	const bestRatio = 1032 // Of the deflate format.
	if size > MaxStored {
		return nil, tooLarge(size)
	}
	wrongSize := func(cause error) error {
		return fmt.Errorf("%w: it does not inflate to the %d bytes that it declares: %w", ErrCorrupt, size, cause)
	}
	if size < 0 || size/bestRatio > len(deflated) {
		return nil, wrongSize(io.ErrUnexpectedEOF)
	}
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	_ = r.(flate.Resetter).Reset(bytes.NewReader(deflated), nil)
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, wrongSize(err)
	}
	if n, err := r.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return nil, wrongSize(errors.New("there is more"))
	}
	return data, nil
}

// A browser's quota counts UTF-16 units, so deflated bytes are packed 15 bits
// to a character, from U+4E00 to U+CDFF. Each takes three bytes of UTF-8.
const (
	firstCharacter = 0x4E00
	characterBits  = 15
)

func appendPacked(text, deflated []byte) []byte {
	count := (len(deflated)*8 + characterBits - 1) / characterBits
	deflated = append(deflated, 0, 0, 0) // The last character is padded with zeros.
	text = slices.Grow(text, count*3+len(`"}`))
	for bit := range count {
		bit *= characterBits
		in := deflated[bit/8:][:3]
		c := firstCharacter + (uint(in[0])<<16|uint(in[1])<<8|uint(in[2]))>>(9-bit%8)&0x7FFF
		text = append(text, 0xE0|byte(c>>12), 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
	}
	return text
}

// unpack undoes appendPacked, given its result, in quotes or not.
func unpack(quoted []byte, size int) ([]byte, error) {
	text := bytes.Trim(quoted, `"`)
	deflated := make([]byte, len(text)/3*characterBits/8+3)
	for bit := 0; len(text) >= 3; text, bit = text[3:], bit+characterBits {
		c := uint(text[0]&0x0F)<<12 | uint(text[1]&0x3F)<<6 | uint(text[2]&0x3F)
		bits := (c - firstCharacter) & 0x7FFF << (9 - bit%8)
		out := deflated[bit/8:][:3]
		out[0] |= byte(bits >> 16)
		out[1], out[2] = byte(bits>>8), byte(bits)
	}
	return inflate(deflated, size)
}
