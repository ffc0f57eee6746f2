//go:build js && wasm

// Command game is a Go game for the page tests, which drive it through
// globalThis.goGame(action, slot, level, size).
package main

import (
	"encoding/base64"
	"math/rand/v2"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

type state struct {
	Level int    `json:"level"`
	Noise string `json:"noise"`
}

var (
	now   state
	saves *profile.Profile[state]
	heard []any
)

// noise returns text that hardly compresses.
func noise(size int) string {
	data := make([]byte, size*3/4)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return base64.RawStdEncoding.EncodeToString(data)
}

func act(args []js.Value) any {
	name := args[1].String()
	var err error
	switch action := args[0].String(); action {
	case "open":
		saves, err = profile.New(profile.Config[state]{
			Key: "cave", Version: 1,
			Serialize:   func() (state, error) { return now, nil },
			Deserialize: func(s state) error { now = s; return nil },
			OnChange:    func(slot string) { heard = append(heard, "changed: "+slot) },
			OnError:     func(_ string, err error) { heard = append(heard, err.Error()) },
		})
	case "write":
		now = state{args[2].Int(), noise(args[3].Int())}
		err = saves.Write(name)
	case "read":
		if _, err = saves.Read(name); err == nil {
			return []any{now.Level, len(now.Noise)}
		}
	case "delete":
		_, err = saves.Delete(name)
	case "rename":
		err = saves.Rename(name, args[2].String())
	case "heard":
		return heard
	case "writeSetting":
		err = slot.New(storage.New("settings"), name).Replace(args[2].String())
	case "removeSetting":
		err = storage.New("settings").Remove(name)
	case "readSetting":
		var text string
		if text, _, err = storage.New("settings").Load(name); err == nil {
			return text
		}
	default:
		panic("no such action: " + action)
	}
	if err != nil {
		return err.Error()
	}
	return "ok"
}

func main() {
	js.Global().Set("goGameInCallback", js.FuncOf(func(_ js.Value, args []js.Value) any { return act(args) }))
	js.Global().Set("goGame", js.FuncOf(func(_ js.Value, args []js.Value) any {
		result, resolve := browser.Promise()
		go func() { resolve.Invoke(act(args)) }()
		return result
	}))
	select {}
}
