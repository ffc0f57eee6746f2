package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/savekit/savekit/internal/format"
)

// A report is what show finds. Header is nil if the save is too damaged to trust it.
type report struct {
	Sound   bool            `json:"sound"`
	Problem string          `json:"problem,omitempty"`
	Header  *header         `json:"header,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

type header struct {
	Game      string            `json:"game"`
	Slot      string            `json:"slot"`
	Version   int               `json:"version"`
	Timestamp int64             `json:"timestamp"`
	Sequence  int64             `json:"sequence"`
	Summary   map[string]string `json:"summary,omitempty"`
	Form      string            `json:"form"`
	Signature string            `json:"signature"`
}

func show(argument string, stdin io.Reader, o options) (string, error) {
	input, err := read(argument, stdin)
	if err != nil {
		return "", err
	}
	stored, err := format.Import(input)
	if errors.Is(err, format.ErrParse) {
		stored, err = input, nil // It is no code, so it may be a ruined file. Parse names the damage.
	}
	if o.raw {
		return string(stored), err
	}
	var r report
	if err == nil {
		err = r.fill(stored, o.secret)
	}
	if r.Sound = err == nil; !r.Sound {
		r.Problem = err.Error()
	}
	if o.json {
		return indented(r), err
	}
	return r.text(), err
}

func read(argument string, stdin io.Reader) ([]byte, error) {
	if argument != "-" {
		file, err := os.Open(argument)
		if err != nil {
			if _, codeErr := format.Import([]byte(argument)); !errors.Is(codeErr, format.ErrParse) {
				return []byte(argument), nil
			}
			return nil, err
		}
		defer func() { _ = file.Close() }()
		stdin = file
	}
	return io.ReadAll(io.LimitReader(stdin, format.MaxPasted+1))
}

func (r *report) fill(stored []byte, secret string) error {
	save, err := format.Parse(stored)
	if err != nil {
		return err
	}
	h := &header{save.Game, save.Slot, save.Version, save.Timestamp, save.Sequence, save.Summary, "plain", "none"}
	r.Header = h
	if save.Compressed() {
		h.Form = "compressed"
	} else if save.Bare {
		h.Form = "bare, with no checksum"
	}
	data, err := save.Open("")
	if err == nil {
		r.Data, err = format.TidyData(data)
	}
	if err != nil {
		return err
	}
	if _, err = save.Open(secret); save.Signed() {
		switch {
		case secret == "":
			h.Signature = "not checked"
		case err == nil:
			h.Signature = "right"
		default:
			h.Signature = "wrong"
		}
	}
	return err
}

func (r *report) text() string {
	var out strings.Builder
	if h := r.Header; h != nil {
		fmt.Fprintf(&out, "game:      %q\nslot:      %q\nversion:   %d\nsaved:     %s\nsequence:  %d\nsummary:   %s\nform:      %s\nsignature: %s\n",
			h.Game, h.Slot, h.Version, when(time.UnixMilli(h.Timestamp)), h.Sequence, summaryText(h.Summary), h.Form, h.Signature)
	}
	fmt.Fprintf(&out, "sound:     %s\n", map[bool]string{true: "yes", false: "no: " + harmless(r.Problem)}[r.Sound])
	if r.Data != nil {
		out.WriteString("\n" + indented(r.Data))
	}
	return out.String()
}

func when(t time.Time) string { return t.UTC().Format(time.DateTime + " MST") }

func summaryText(summary map[string]string) string {
	return strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%q", summary), "map["), "]")
}
