package format

import (
	"bytes"
	"hash"
	"io"
	"slices"
	"sync"
)

// pieceSize is how much data is signed and compressed between two pauses. It is
// two blocks of the deflater.
const pieceSize = 56_000

// maxSpares keeps a huge save's pieces from staying in memory after it.
const maxSpares = 64

var sparePieces = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// A Writer makes the stored form of a save from its data, which must be compact
// JSON. It fails only if the data is longer than [MaxData].
type Writer struct {
	header   Header
	secret   string
	compress bool
	pause    func()

	size      int
	piece     []byte
	plain     [][]byte
	borrowed  []*[pieceSize]byte
	deflater  io.WriteCloser // Nil until there is enough to compress.
	deflated  bytes.Buffer
	signer    hash.Hash64 // Nil with no secret.
	signature string
}

// NewWriter signs the save unless secret is empty, and deflates it if compress
// is set and it is not small. It calls pause after each piece of work.
func NewWriter(h Header, secret string, compress bool, pause func()) *Writer {
	w := &Writer{header: h, secret: secret, compress: compress, pause: pause}
	if secret != "" {
		w.signer = startSignature(h, secret)
	}
	return w
}

// Encode is a Writer for data that is already whole, and within the limit.
func Encode(h Header, data []byte, secret string, compress bool) []byte {
	return NewWriter(h, secret, compress, func() {}).whole(data)
}

// plainForm returns a save with its data uncompressed, and its signature as it was.
func plainForm(save *Save, data []byte) []byte {
	return (&Writer{header: save.Header, signature: save.signature, pause: func() {}}).whole(data)
}

func (w *Writer) whole(data []byte) []byte {
	w.size, w.piece = len(data), data
	return w.Finish()
}

func (w *Writer) Write(data []byte) (int, error) {
	w.size += len(data)
	if w.size > MaxData {
		return 0, tooLarge(w.size)
	}
	for rest := data; len(rest) > 0; {
		if w.piece == nil {
			spare := sparePieces.Get().(*[pieceSize]byte)
			w.piece, w.borrowed = spare[:0], append(w.borrowed, spare)
		}
		n := min(len(rest), pieceSize-len(w.piece))
		w.piece, rest = append(w.piece, rest[:n]...), rest[n:]
		if len(w.piece) == pieceSize {
			w.pause()
			w.endPiece()
			w.pause()
		}
	}
	w.pause()
	return len(data), nil
}

// Size returns how much data has been written.
func (w *Writer) Size() int { return w.size }

func (w *Writer) endPiece() {
	if w.signer != nil {
		_, _ = w.signer.Write(w.piece)
	}
	if !w.compress || w.size < compressFrom {
		w.plain, w.piece = append(w.plain, w.piece), nil
		return
	}
	if w.deflater == nil {
		w.deflater = newDeflater(&w.deflated)
	}
	_, _ = w.deflater.Write(w.piece) // A Buffer accepts everything.
	w.piece = w.piece[:0]
}

// Finish returns the stored form. The Writer must not be used again.
func (w *Writer) Finish() []byte {
	w.endPiece()
	text := append(make([]byte, 0, 512), opening+`00000000"`...)
	if w.signer != nil {
		w.signature = endSignature(w.signer, w.secret)
	}
	if w.signature != "" {
		text = appendString(text, `,"signature":`, w.signature)
	}
	text = w.header.appendUnsigned(w.header.appendSigned(text))
	if w.deflater != nil {
		_ = w.deflater.Close()
		w.pause()
		text = appendInt(text, `,"deflated":`, int64(w.size))
		text = append(appendPacked(append(text, `,"data":"`...), w.deflated.Bytes()), `"}`...)
	} else {
		text = bytes.Join(slices.Concat([][]byte{text, []byte(`,"data":`)}, w.plain, [][]byte{[]byte(`}`)}), nil)
	}
	for _, spare := range w.borrowed[:min(len(w.borrowed), maxSpares)] {
		sparePieces.Put(spare)
	}
	w.pause()
	copy(text[len(opening):], checksum(text))
	return text
}
