//go:build !js

package queue

import (
	"sync"
	"time"
)

// later calls run on a goroutine of its own, after delay.
func later(delay time.Duration, run func()) (cancel func()) {
	timer := time.AfterFunc(delay, run)
	return func() { timer.Stop() }
}

// On a desktop the background has a thread of its own, and there is no page to hide.

type turn struct{ sync.Mutex }

func (*turn) inSlices() (pause func())   { return func() {} }
func pageHidden() bool                   { return false }
func whenPageHides(func()) (stop func()) { return func() {} }
