package engine

import "time"

// WriteThrottled is Write, unless the slot was written less than interval ago.
func (e *Engine) WriteThrottled(name string, interval time.Duration) (written bool, err error) {
	s, err := e.slot(name)
	if err != nil {
		return false, err
	}
	due, waiting := e.due(s, interval)
	if due && waiting {
		_ = e.Flush() // A deferred write counts, once it is stored.
		due, _ = e.due(s, interval)
	}
	if !due {
		return false, nil
	}
	err = e.write(s, false)
	return err == nil, err
}

func (e *Engine) due(s *state, interval time.Duration) (due, waiting bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return s.lastWrite.IsZero() || time.Since(s.lastWrite) >= interval, e.pending[s] != nil
}
