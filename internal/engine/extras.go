package engine

import (
	"sync"
	"time"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/history"
	"github.com/savekit/savekit/internal/queue"
	"github.com/savekit/savekit/internal/report"
)

// addExtras puts the summary and the thumbnail in a snapshot's header. One that
// fails never costs the save: it is left out, and OnError hears.
func (e *Engine) addExtras(next *snapshot) {
	add := func(what string, get func() error) {
		if err := serializing(get); err != nil {
			e.reporter.OnceOf(what, next.slot.Name, report.Failed("add the "+what+" to", next.slot.Name, err))
		}
	}
	if e.Summary != nil {
		add("summary", func() error {
			summary, err := e.Summary()
			if err == nil {
				err = format.CheckSummary(summary)
			}
			if err == nil {
				next.header.Summary = summary
			}
			return err
		})
	}
	if e.Thumbnail != nil {
		add("thumbnail", func() (err error) {
			next.header.Thumbnail, err = e.camera.take(next.line, e.Thumbnail)
			return err
		})
	}
}

// pictureEvery spares a game that saves on every frame from drawing as often.
const pictureEvery = 3 * time.Second

// A camera holds the latest thumbnail.
type camera struct {
	mu      sync.Mutex
	picture format.Thumbnail
	takenAt time.Duration
	line    *history.Line // A picture of another line of play would mislead.
}

func (c *camera) take(line *history.Line, draw func() ([]byte, error)) (format.Thumbnail, error) {
	c.mu.Lock()
	if line == c.line && queue.Uptime()-c.takenAt < pictureEvery {
		defer c.mu.Unlock()
		return c.picture, nil
	}
	if line != c.line {
		c.picture = nil
	}
	c.line, c.takenAt = line, queue.Uptime()
	c.mu.Unlock()

	var picture format.Thumbnail
	defer func() { c.mu.Lock(); c.picture = picture; c.mu.Unlock() }()
	drawn, err := draw()
	if err == nil {
		picture, err = format.NewThumbnail(drawn)
	}
	return picture, err
}
