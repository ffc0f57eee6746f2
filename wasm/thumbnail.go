//go:build js && wasm

package main

import (
	"bytes"
	"errors"
	"slices"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/format"
)

// draw returns the picture in the data URL that the game's callback gives.
func (p *profile) draw() ([]byte, error) {
	v, err := p.call(p.thumbnail)
	if err != nil || absent(v) {
		return nil, err
	}
	url, err := text(v, "what thumbnail returns")
	if err != nil {
		return nil, err
	}
	_, base64, _ := bytes.Cut(url, []byte(";base64,"))
	thumbnail := format.Thumbnail(base64)
	if picture := thumbnail.Picture(); picture != nil && thumbnail.MediaType() != "" {
		return picture, nil
	}
	return nil, errors.New("it is not the base64 data URL of a PNG, JPEG, WebP, GIF, AVIF or BMP image")
}

var imageURL = js.Global().Get("RegExp").New(`^data:image/\w+;base64,[\w+/]+=*$`)

// dataURL reports false unless the thumbnail is an image. It may have come from
// a stranger's code, and a game will put it in its page.
func dataURL(t format.Thumbnail) (js.Value, bool) {
	kind := t.MediaType()
	if kind == "" {
		return js.Undefined(), false
	}
	url := browser.String(slices.Concat([]byte("data:"+kind+";base64,"), t))
	return url, imageURL.Call("test", url).Bool()
}
