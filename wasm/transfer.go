//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/savekit/savekit/internal/format"
)

func exported(code string, err error) (fields, error) {
	return fields{"code": jsText(code)}, err
}

// withCode makes an operation of a function that is given pasted text.
func withCode(use func(p *profile, slot string, code []byte) (fields, error)) operation {
	return func(p *profile, slot string, args arguments) (fields, error) {
		code, err := text(args.at(0), "the code")
		if err != nil {
			return nil, fmt.Errorf("%w: %w", format.ErrParse, err)
		}
		return use(p, slot, code)
	}
}

// withTarget makes an operation of a function that is given two slots.
func withTarget(move func(p *profile, from, to string) error) operation {
	return func(p *profile, from string, args arguments) (fields, error) {
		to, err := slotName(args.at(0))
		if err != nil {
			return nil, err
		}
		return nil, move(p, from, to)
	}
}

func peekCode(p *profile, _ string, code []byte) (fields, error) {
	var states, slots []any
	infos, err := p.PeekCode(code, func(data []byte, version int) ([]string, error) {
		state, err := p.decode(data, version)
		states = append(states, state)
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	list := jsInfos(infos)
	for i, state := range states {
		slots = append(slots, fields{"data": state, "info": list.Index(i)})
	}
	return fields{"data": states[len(states)-1], "info": list.Index(len(states) - 1), "slots": slots}, nil
}

func adopt(p *profile, slot string, args arguments) (fields, error) {
	data, textErr := text(args.at(0), "the data")
	version, versionErr := integer(args.at(1), "the version")
	ms, ok := number(args.at(2))
	if !ok || math.Abs(ms) > 1<<53 {
		textErr = errors.Join(textErr, errors.New("the timestamp must be a number of milliseconds"))
	}
	if err := errors.Join(textErr, versionErr); err != nil {
		return nil, fmt.Errorf("%w: %w", format.ErrCorrupt, err)
	}
	adopted, err := p.Adopt(slot, data, version, int64(ms))
	return fields{"adopted": adopted}, err
}
