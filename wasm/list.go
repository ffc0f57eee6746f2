//go:build js && wasm

package main

import (
	"bytes"
	"maps"
	"slices"
	"syscall/js"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/engine"
)

// jsArray sends a list as one JSON text, which crosses into JavaScript much
// faster than its values would one by one.
func jsArray[T any](list []T, encode func(*jsontext.Encoder, T)) js.Value {
	var text bytes.Buffer
	e := jsontext.NewEncoder(&text, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	write(e, jsontext.BeginArray)
	for _, item := range list {
		encode(e, item)
	}
	write(e, jsontext.EndArray)
	return jsJSON.Call("parse", browser.String(text.Bytes()))
}

func jsInfos(list []engine.Info) js.Value {
	array := jsArray(list, encodeInfo)
	for i, info := range list {
		if url, ok := dataURL(info.Thumbnail); ok { // It is too long to gain from the JSON.
			array.Index(i).Set("thumbnail", url)
		}
	}
	return array
}

func write(e *jsontext.Encoder, tokens ...jsontext.Token) {
	for _, token := range tokens {
		if err := e.WriteToken(token); err != nil {
			panic(err) // The tokens are out of order.
		}
	}
}

func encodeInfo(e *jsontext.Encoder, b engine.Info) {
	name := jsontext.String
	write(e, jsontext.BeginObject,
		name("name"), jsontext.String(b.Name),
		name("timestamp"), jsontext.Int(b.Timestamp),
		name("version"), jsontext.Int(int64(b.Version)),
		name("sizeBytes"), jsontext.Int(int64(b.SizeBytes)))
	if len(b.Summary) > 0 {
		write(e, name("summary"), jsontext.BeginObject)
		for _, key := range slices.Sorted(maps.Keys(b.Summary)) {
			write(e, name(key), jsontext.String(b.Summary[key]))
		}
		write(e, jsontext.EndObject)
	}
	if b.Damaged {
		write(e, name("damaged"), jsontext.True)
	} else if b.Err != nil {
		write(e, name("unsupported"), jsontext.True)
	}
	if b.ID != "" {
		write(e, name("id"), jsontext.String(b.ID))
	}
	if b.Kept {
		write(e, name("kept"), jsontext.True)
	}
	write(e, jsontext.EndObject)
}
