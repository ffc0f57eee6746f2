//go:build js && wasm

package main

import (
	"errors"
	"io"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// A profile is an engine, and the JavaScript callbacks that it drives.
type profile struct {
	*engine.Engine
	config                                                       js.Value
	serialize, deserialize, migrate, summary, thumbnail, onError js.Value
}

// profiles holds every profile of the page. JavaScript knows each by its index,
// and a closed one leaves nil.
var profiles []*profile

func profileOf(v js.Value) (*profile, error) {
	if i, err := integer(v, ""); err == nil && 0 <= i && i < len(profiles) && profiles[i] != nil {
		return profiles[i], nil
	}
	return nil, mistake(errors.New("the first argument must be a profile from savekit.open that has not been closed"))
}

func open(args arguments) (fields, error) {
	config := settings{object: args.at(0)}
	p := &profile{
		config:      config.object,
		serialize:   config.get("serialize", js.TypeFunction, required),
		deserialize: config.get("deserialize", js.TypeFunction, required),
		migrate:     config.get("migrate", js.TypeFunction, optional),
		summary:     config.get("summary", js.TypeFunction, optional),
		thumbnail:   config.get("thumbnail", js.TypeFunction, optional),
		onError:     config.get("onError", js.TypeFunction, optional),
	}
	c := engine.Config{
		Key: config.text("key", required), Version: config.integer("version", required), Capture: p.capture, CanMigrate: !absent(p.migrate),
		NoBackups: config.get("noBackups", js.TypeBoolean, optional).Truthy(), Secret: config.text("secret", optional),
		SecretSince: config.integer("secretSince", optional), Log: logToConsole,
	}
	if !absent(p.summary) {
		c.Summary = p.summarize
	}
	if !absent(p.thumbnail) {
		c.Thumbnail = p.draw
	}
	if !absent(p.onError) {
		c.OnError = p.report
	}
	if onChange := config.get("onChange", js.TypeFunction, optional); !absent(onChange) {
		c.OnChange = func(slot string) error { _, err := p.call(onChange, jsText(slot)); return err }
	}
	if object := config.get("storage", js.TypeObject, optional); !absent(object) {
		c.Storage = storage.OnWebStorage(object, c.Key)
	}
	err := config.err
	if err == nil {
		flushProfilesOf(c.Key)
		p.Engine, err = engine.Open(c)
	}
	if err != nil {
		return nil, mistake(err)
	}
	p.guardEarlyReads(args[1:])
	profiles = append(profiles, p)
	return fields{"profile": len(profiles) - 1}, nil
}

// flushProfilesOf is for a game that makes its profile again, as in a hot reload.
// A write that the old one stored later would look like another tab's.
func flushProfilesOf(key string) {
	for _, p := range profiles {
		if p != nil && p.Key == key {
			_ = p.Flush() // Its own onError hears.
		}
	}
}

func closeProfile(p *profile, _ string, _ arguments) (fields, error) {
	for i := range profiles {
		if profiles[i] == p {
			profiles[i] = nil
		}
	}
	// Only once this call has returned can Go wait for IndexedDB.
	browser.Then(js.Undefined(), func(js.Value) { p.Release() })
	return nil, p.Close()
}

// guardEarlyReads is given the slots that savekit.js was asked to read before
// the module had started. true stands for the latest.
func (p *profile) guardEarlyReads(slots arguments) {
	for _, v := range slots {
		if v.Equal(js.ValueOf(true)) {
			p.ReadLatestFailed()
		} else if slot, err := slotName(v); err == nil {
			p.ReadFailed(slot)
		}
	}
}

// gameError is what a callback threw. The game gets that very value back.
type gameError struct{ browser.Thrown }

func (p *profile) call(callback js.Value, args ...any) (js.Value, error) {
	v, err := browser.Call(callback, p.config, args...)
	if thrown, ok := errors.AsType[browser.Thrown](err); ok {
		err = gameError{thrown}
	}
	return v, err
}

func (p *profile) capture(bool) (engine.Encoder, error) {
	v, err := p.call(p.serialize)
	if err != nil {
		return nil, err
	}
	// savekit.js gives a String object, whose text it has checked. That can stay
	// in JavaScript until it is needed.
	if browser.IsBoxed(v) {
		return browser.Copier(v, format.MaxData)
	}
	data, err := text(v, "what serialize returns")
	if err == nil {
		data, err = format.TidyData(data)
	}
	return func(w io.Writer) error { _, err := w.Write(data); return err }, err
}

var jsJSON = js.Global().Get("JSON")

func (p *profile) decode(data []byte, version int) (js.Value, error) {
	state, err := browser.Method(jsJSON, "parse", browser.String(data))
	if err != nil || version == p.Version {
		return state, err
	}
	state, err = p.call(p.migrate, state, version)
	if err == nil && state.IsUndefined() {
		err = errors.New("migrate returned nothing")
	}
	return state, err
}

func (p *profile) check(data []byte, version int) ([]string, error) {
	_, err := p.decode(data, version)
	return nil, err
}

func (p *profile) load(data []byte, version int) ([]string, error) {
	state, err := p.decode(data, version)
	if err == nil {
		_, err = p.call(p.deserialize, state)
	}
	return nil, err
}

func (p *profile) summarize() (map[string]string, error) {
	v, err := p.call(p.summary)
	if err != nil || absent(v) {
		return nil, err
	}
	// One text crosses into Go much faster than many values.
	if v, err = browser.Method(jsJSON, "stringify", v); err != nil {
		return nil, err
	}
	data, err := text(v, "the summary as JSON")
	if err != nil {
		return nil, err
	}
	return format.ParseSummary(data)
}

func (p *profile) report(slot string, err error) error {
	_, err = p.call(p.onError, jsText(slot), errorValue(err))
	return err
}

func logToConsole(err error) {
	_, _ = browser.Method(js.Global().Get("console"), "error", "savekit: "+err.Error())
}
