//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/host"
)

// jsInfos sends a list as one JSON text, which crosses into JavaScript much
// faster than its values would one by one.
func jsInfos(list []engine.Info) js.Value {
	var objects []string
	for _, info := range list {
		objects = append(objects, infoJSON(info))
	}
	array := jsJSON.Call("parse", jsText("["+strings.Join(objects, ",")+"]"))
	for i, info := range list {
		if url, ok := dataURL(info.Thumbnail); ok { // It is too long to gain from the JSON.
			array.Index(i).Set("thumbnail", url)
		}
	}
	return array
}

func infoJSON(info engine.Info) string {
	text := fmt.Appendf(nil, `{"name":%s,"timestamp":%d,"version":%d,"sizeBytes":%d`, quoted(info.Name), info.Timestamp, info.Version, info.SizeBytes)
	text = format.AppendSummary(text, info.Summary)
	if info.Damaged {
		text = append(text, `,"damaged":true`...)
	} else if errors.Is(info.Err, host.ErrArriving) {
		text = append(text, `,"unknown":true`...)
	} else if info.Err != nil {
		text = append(text, `,"unsupported":true`...)
	}
	if info.ID != "" {
		text = fmt.Appendf(text, `,"id":%s`, quoted(info.ID))
	}
	if info.Kept {
		text = append(text, `,"kept":true`...)
	}
	return string(text) + "}"
}

func quoted(s string) []byte {
	text, _ := jsontext.AppendQuote(nil, s) // Invalid UTF-8 becomes U+FFFD.
	return text
}
