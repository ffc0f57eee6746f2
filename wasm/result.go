//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/engine"
	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// fields become the properties of a JavaScript object.
type fields = map[string]any

var (
	errThrottled = errors.New("throttled")
	errMistake   = errors.New("a mistake in the call")
	errPanic     = errors.New("a fault in savekit")
)

func mistake(err error) error { return fmt.Errorf("%w: %w", errMistake, err) }

// reasons is in order: the first that an error matches names it.
var reasons = []struct {
	err  error
	name string
}{
	{errThrottled, "throttled"},
	{errMistake, "invalid_call"},
	{storage.ErrInvalidKey, "invalid_slot"},
	{storage.ErrTooLarge, "too_large"},
	{browser.ErrTooLong, "too_large"},
	{engine.ErrSerialize, "serialize_error"},
	{storage.ErrUnavailable, "disabled"},
	{slot.ErrGuarded, "guarded"},
	{storage.ErrQuota, "quota"},
	{engine.ErrNotFound, "not_found"},
	{format.ErrParse, "parse_error"},
	{format.ErrCorrupt, "corrupt"},
	{format.ErrVersionUnsupported, "version_unsupported"},
	{format.ErrTampered, "tampered"},
	{engine.ErrRolledBack, "rolled_back"},
	{engine.ErrTemporary, "temporary"},
	{storage.ErrRead, "disabled"},
	{storage.ErrWrite, "disabled"},
}

func result(f fields, err error) fields {
	answer := fields{"ok": err == nil}
	for name, value := range f {
		// A list is worth having even when part of it could not be read.
		if err == nil || name == "value" {
			answer[name] = value
		}
	}
	if err == nil {
		return answer
	}
	reason := reasonFor(err)
	answer["reason"] = reason
	if reason != "throttled" && reason != "not_found" {
		answer["error"] = errorValue(err)
	}
	if refusal, ok := errors.AsType[slot.GuardError](err); ok && reason == "guarded" {
		answer["guard"] = refusal.Guard.String()
	}
	return answer
}

func reasonFor(err error) string {
	for _, reason := range reasons {
		if errors.Is(err, reason.err) {
			return reason.name
		}
	}
	return "internal_error"
}

var jsError = js.Global().Get("Error")

// errorValue is an Error with the reason and guard of a result, since onError
// gets nothing else. Its cause is the browser's own exception, if any.
func errorValue(err error) js.Value {
	if thrown, ok := errors.AsType[gameError](err); ok {
		return thrown.Value
	}
	value := jsError.New(err.Error())
	value.Set("reason", reasonFor(err))
	if refusal, ok := errors.AsType[slot.GuardError](err); ok {
		value.Set("guard", refusal.Guard.String())
	}
	if thrown, ok := errors.AsType[browser.Thrown](err); ok {
		value.Set("cause", thrown.Value)
	}
	return value
}

func loaded(l engine.Loaded, err error) (fields, error) {
	f := fields{"slot": jsText(l.Slot)}
	if l.Recovered {
		f["recovered"] = true
	}
	if l.Ahead != "" {
		f["ahead"] = l.Ahead
	}
	var skipped []any
	for _, name := range l.Skipped {
		skipped = append(skipped, jsText(name))
	}
	if skipped != nil {
		f["skipped"] = skipped
	}
	return f, err
}

func jsText(s string) js.Value { return browser.String([]byte(s)) }
