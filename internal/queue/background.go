package queue

import "time"

// schedule sets the time of the next background store. mu must be held.
func (q *Queue) schedule(delay time.Duration, isRetry bool) {
	if q.unwatch == nil {
		q.unwatch = whenPageHides(func() { _ = q.Flush() })
	}
	if q.cancel != nil {
		q.cancel()
	}
	q.cancel, q.retries = later(delay, q.storeInBackground), isRetry
}

// planNext follows each attempt at what is pending.
func (q *Queue) planNext(retry bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 && q.cancel != nil {
		q.cancel()
		q.cancel = nil
	}
	if !retry {
		q.retry = 0
	} else if q.cancel == nil && !q.closed {
		q.retry = min(max(2*q.retry, firstRetry), slowestRetry)
		q.schedule(q.retry, true)
	}
}

func (q *Queue) storeInBackground() {
	_ = q.Hold(func() error { // Its failures go to OnError.
		q.mu.Lock()
		closed := q.closed
		q.cancel, q.nextRun = nil, Uptime()+pace
		q.mu.Unlock()
		if closed {
			return nil
		}
		return q.storePending(q.turn.inSlices())
	})
}
