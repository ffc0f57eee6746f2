//go:build js && wasm

// Command wasm is savekit.wasm. It publishes savekit's operations as
// globalThis.savekit, and holds no save logic: it only converts values.
// docs/javascript.md describes what it publishes.
package main

import (
	"errors"
	"fmt"
	"syscall/js"
	"time"
)

// An operation is given a profile, a slot's name and any further arguments.
type operation func(p *profile, slot string, args arguments) (fields, error)

var operations = map[string]operation{
	"save":         func(p *profile, slot string, _ arguments) (fields, error) { return nil, p.Write(slot) },
	"saveDeferred": func(p *profile, slot string, _ arguments) (fields, error) { return nil, p.WriteDeferred(slot) },
	"replace":      func(p *profile, slot string, _ arguments) (fields, error) { return nil, p.Replace(slot) },
	"flush":        func(p *profile, _ string, _ arguments) (fields, error) { return nil, p.Flush() },
	"saveThrottled": func(p *profile, slot string, args arguments) (fields, error) {
		// A bad interval saves: that is the safe mistake.
		ms, _ := number(args.at(0))
		written, err := p.WriteThrottled(slot, time.Duration(min(max(ms, 0), 1e12)*float64(time.Millisecond)))
		if err == nil && !written {
			err = errThrottled
		}
		return nil, err
	},
	"load": func(p *profile, slot string, _ arguments) (fields, error) { return loaded(p.Read(slot, p.load)) },
	"loadLatest": func(p *profile, _ string, _ arguments) (fields, error) {
		return loaded(p.ReadLatest(p.load))
	},
	"peek": func(p *profile, slot string, _ arguments) (fields, error) {
		result := fields{}
		return result, p.Peek(slot, func(data []byte, version int) (_ []string, err error) {
			result["data"], err = p.decode(data, version)
			return nil, err
		})
	},
	"exists": func(p *profile, slot string, _ arguments) (fields, error) {
		found, err := p.Exists(slot)
		return fields{"value": found}, err
	},
	"delete": func(p *profile, slot string, _ arguments) (fields, error) {
		held, err := p.Delete(slot)
		return fields{"value": held}, err
	},
	"list": func(p *profile, _ string, _ arguments) (fields, error) {
		list, err := p.List()
		return fields{"value": jsInfos(list)}, err
	},
	"backups": func(p *profile, slot string, _ arguments) (fields, error) {
		list, err := p.Backups(slot)
		return fields{"value": jsInfos(list)}, err
	},
	"restore": func(p *profile, slot string, args arguments) (fields, error) {
		id, _ := text(args.at(0), "the backup's id") // No backup has an empty one.
		return nil, p.Restore(slot, string(id), p.check)
	},
	"copy":        withTarget(func(p *profile, from, to string) error { return p.Copy(from, to) }),
	"rename":      withTarget(func(p *profile, from, to string) error { return p.Rename(from, to) }),
	"export":      func(p *profile, slot string, _ arguments) (fields, error) { return exported(p.Export(slot)) },
	"exportAll":   func(p *profile, _ string, _ arguments) (fields, error) { return exported(p.ExportAll(p.check)) },
	"exportState": func(p *profile, _ string, _ arguments) (fields, error) { return exported(p.ExportState()) },
	"import":      withCode(func(p *profile, slot string, code []byte) (fields, error) { return nil, p.Import(slot, code, p.check) }),
	"importAll":   withCode(func(p *profile, _ string, code []byte) (fields, error) { return nil, p.ImportAll(code, p.check) }),
	"peekCode":    withCode(peekCode),
	"adopt":       adopt,
	"close":       closeProfile,
	"status": func(p *profile, _ string, _ arguments) (fields, error) {
		return fields{"value": string(p.Status())}, nil
	},
}

func main() {
	api := map[string]any{"open": publish(open), "ready": promised(ready), "stored": promised(stored)}
	for name, operate := range operations {
		api[name] = publish(func(args arguments) (fields, error) {
			p, err := profileOf(args.at(0))
			if err != nil {
				return nil, err
			}
			if name == "importAll" || name == "peekCode" { // They take a code, and no slot.
				return operate(p, "", args[1:])
			}
			slot, err := slotName(args.at(1))
			if err != nil {
				return nil, err
			}
			return operate(p, slot, args[min(2, len(args)):])
		})
	}
	js.Global().Set("savekit", api)
	select {}
}

// Callbacks may call savekit, but a stack overflow inside Go would end it.
const maxNesting = 8

var nesting int

// publish makes a JavaScript function that always returns a result.
func publish(fn func(arguments) (fields, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		nesting++
		defer func() { nesting-- }()
		if nesting > maxNesting {
			return result(nil, mistake(errors.New("the game's callbacks keep calling savekit, which calls them again")))
		}
		return resultOf(func() (fields, error) { return fn(args) })
	})
}

func resultOf(fn func() (fields, error)) (answer fields) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = result(nil, fmt.Errorf("%w: %v", errPanic, cause))
		}
	}()
	return result(fn())
}
