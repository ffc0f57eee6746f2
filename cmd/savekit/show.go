package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	Game           string            `json:"game"`
	Slot           string            `json:"slot"`
	Version        int               `json:"version"`
	Timestamp      int64             `json:"timestamp"`
	Sequence       int64             `json:"sequence"`
	Summary        map[string]string `json:"summary,omitempty"`
	Form           string            `json:"form"`
	Signature      string            `json:"signature"`
	ThumbnailBytes int               `json:"thumbnailBytes,omitempty"`
	picture        []byte
}

func show(argument string, stdin io.Reader, o options) (string, error) {
	stored, err := read(argument, stdin)
	if err == nil && o.raw && o.slot != "" {
		stored, err = saveOfSlot(stored, o.slot)
	}
	if _, noFile := errors.AsType[*fs.PathError](err); noFile || o.raw {
		return string(stored), err
	}
	saves := [][]byte{stored}
	if err == nil {
		saves, err = format.Unbundle(stored)
	}
	if err != nil {
		return describe([]report{{Problem: err.Error()}}, false, o), err
	}

	reports := make([]report, len(saves))
	var picture []byte
	for i, save := range saves {
		r := &reports[i]
		if problem := r.fill(save, o.secret); problem != nil {
			r.Problem, err = problem.Error(), cmp.Or(err, problem)
		}
		r.Sound = r.Problem == ""
		if r.Header != nil && (o.slot == "" || o.slot == r.Header.Slot) {
			picture = r.Header.picture
		}
	}
	if o.thumbnail != "" && len(picture) == 0 {
		err = cmp.Or(err, errors.New("that save has no thumbnail"))
	} else if o.thumbnail != "" {
		err = cmp.Or(err, os.WriteFile(o.thumbnail, picture, 0o666))
	}
	return describe(reports, format.IsBundle(stored), o), err
}

func describe(reports []report, isBundle bool, o options) string {
	switch {
	case o.json && isBundle:
		return indented(reports)
	case o.json:
		return indented(reports[0])
	}
	var texts []string
	for _, r := range reports {
		texts = append(texts, r.text())
	}
	return strings.Join(texts, "\n")
}

func (r *report) fill(stored []byte, secret string) error {
	save, err := format.Parse(stored)
	if err != nil {
		return err
	}
	picture := save.Thumbnail.Picture()
	h := &header{save.Game, save.Slot, save.Version, save.Timestamp, save.Sequence, save.Summary, "plain", "none", len(picture), picture}
	r.Header = h
	if save.Compressed() {
		h.Form = "compressed"
	} else if save.Bare {
		h.Form = "bare, with no checksum"
	} else if save.Edited {
		h.Form = "edited, with no checksum"
	}
	if r.Data, err = dataOf(save); err != nil {
		return err
	}
	if !save.Bare && save.Game == "" && string(r.Data) == "null" {
		h.Form = "the note of a deletion" // Those are never signed.
		return nil
	}
	_, err = save.Open(secret)
	if save.Signed() {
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
			h.Game, h.Slot, h.Version, when(h.Timestamp), h.Sequence, summaryText(h.Summary), h.Form, h.Signature)
		if h.ThumbnailBytes > 0 {
			fmt.Fprintf(&out, "thumbnail: %d bytes\n", h.ThumbnailBytes)
		}
	}
	fmt.Fprintf(&out, "sound:     %s\n", map[bool]string{true: "yes", false: "no: " + harmless(r.Problem)}[r.Sound])
	if r.Data != nil {
		out.WriteString("\n" + indented(r.Data))
	}
	return out.String()
}

func when(ms int64) string { return time.UnixMilli(ms).UTC().Format(time.DateTime + " MST") }

func summaryText(summary map[string]string) string {
	return strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%q", summary), "map["), "]")
}
