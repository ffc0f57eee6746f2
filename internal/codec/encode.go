package codec

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	v1 "github.com/go-json-experiment/json/v1"

	"github.com/savekit/savekit/internal/format"
)

// writing is encoding/json, except that bad text is an error, and that no time
// goes into sorting keys or escaping for HTML.
var writing = json.JoinOptions(v1.DefaultOptionsV1(), jsontext.AllowInvalidUTF8(false),
	json.Deterministic(false), jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))

var errNil = errors.New("the state is nil")

func (c *Codec) encode(w io.Writer, state any, found findings) error {
	out := &pieces{to: w, allowsNull: c.allowsNull()}
	if found.methods { // The walk could not see into what they give.
		out.gauge = new(gauge)
	}
	options := json.JoinOptions(writing, jsontext.AllowDuplicateNames(!found.textKeys))
	if found.respell {
		options = json.JoinOptions(options, respelling)
	}
	err := json.MarshalWrite(out, state, options)
	if err == nil || out.err != nil {
		return out.err
	}
	_, flaw := walk{blaming: true}.through(state) // For the path.
	return cmp.Or(flaw, err)
}

// pieces passes JSON on in pieces small enough for a browser to draw between
// them, and stops at JSON that could not be loaded.
type pieces struct {
	to         io.Writer
	gauge      *gauge // If not nil, it checks the depth.
	allowsNull bool
	size       int
	err        error
}

func (p *pieces) Write(text []byte) (int, error) {
	switch p.size += len(text); {
	case p.size > format.MaxData:
		p.err = errTooLarge
	case p.gauge != nil && !p.gauge.fits(text):
		p.err = errTooDeep
	case p.size == len(text) && string(text) == "null" && !p.allowsNull:
		p.err = errNil
	}
	for piece := range slices.Chunk(text, 32<<10) {
		if p.err == nil {
			_, p.err = p.to.Write(piece)
		}
	}
	return len(text), p.err
}

// A gauge follows the nesting of JSON that arrives in pieces.
type gauge struct {
	depth             int
	inString, escaped bool
}

func (g *gauge) fits(text []byte) bool {
	for _, c := range text {
		switch {
		case g.escaped:
			g.escaped = false
		case c == '"':
			g.inString = !g.inString
		case g.inString:
			g.escaped = c == '\\'
		case c == '[' || c == '{':
			if g.depth++; g.depth > format.MaxDepth {
				return false
			}
		case c == ']' || c == '}':
			g.depth--
		}
	}
	return true
}

// A recording keeps what is written to it, without the spare room of a growing buffer.
type recording [][]byte

func (r *recording) Write(piece []byte) (int, error) {
	*r = append(*r, bytes.Clone(piece))
	return len(piece), nil
}

func (r recording) replay(w io.Writer) error {
	for _, piece := range r {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
