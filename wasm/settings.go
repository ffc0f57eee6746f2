//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
)

// settings reads a config object, and collects what is wrong with it.
type settings struct {
	object js.Value
	err    error
}

const required, optional = true, false

func (s *settings) get(name string, kind js.Type, isRequired bool) js.Value {
	v, err := browser.Get(s.object, name)
	if err == nil && (browser.Is(v, kind) || !isRequired && absent(v)) {
		return v
	}
	s.err = errors.Join(s.err, fmt.Errorf("config.%s must be a %s", name, kind))
	return js.Undefined()
}

func (s *settings) text(name string, isRequired bool) string {
	value, _ := text(s.get(name, js.TypeString, isRequired), name) // get has noted any fault.
	return string(value)
}

func (s *settings) integer(name string, isRequired bool) int {
	v := s.get(name, js.TypeNumber, isRequired)
	n, err := integer(v, "config."+name)
	if !absent(v) {
		s.err = errors.Join(s.err, err)
	}
	return n
}
