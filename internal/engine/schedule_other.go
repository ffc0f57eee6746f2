//go:build !js

package engine

import "time"

// offFrame calls run on a goroutine of its own, after delay.
func offFrame(delay time.Duration, run func()) (cancel func()) {
	timer := time.AfterFunc(delay, run)
	return func() { timer.Stop() }
}

// A desktop has no page to hide.

func pageHidden() bool                   { return false }
func whenPageHides(func()) (stop func()) { return func() {} }
