package engine

import "fmt"

type report struct {
	slot string
	err  error
}

// report queues an error for OnError. It must be called with mu held.
func (e *Engine) report(s *state, err error) {
	e.reports = append(e.reports, report{s.name, err})
}

// warn reports an error that may well recur on every frame, unless it has just
// been reported. It must be called with mu held.
func (e *Engine) warn(s *state, err error) {
	if err != nil && err.Error() != s.warned {
		s.warned = err.Error()
		e.report(s, err)
	}
}

// refuse returns a guard's error, which may be nil, and warns of it. It
// must be called with mu held.
func (e *Engine) refuse(s *state, refusal error) error {
	e.warn(s, s.failed("write", refusal))
	return refusal
}

// deliver calls OnError. It must be called with no lock held.
func (e *Engine) deliver() {
	var reports []report
	e.locked(func() { reports, e.reports = e.reports, nil })
	for _, r := range reports {
		if e.OnError == nil {
			e.Log(r.err)
		} else if err := call(func() error { return e.OnError(r.slot, r.err) }); err != nil {
			e.Log(fmt.Errorf("%w (and OnError failed: %w)", r.err, err))
		}
	}
}

// call runs the game's code, and turns a panic into an error.
func call(callback func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w", cause)
		default:
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return callback()
}

func (s *state) failed(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s slot %q: %w", verb, s.name, err)
}
