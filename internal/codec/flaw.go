package codec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

var (
	errNil         = errors.New("the state is nil")
	errTooDeep     = fmt.Errorf("%w: it nests deeper than %d levels", storage.ErrTooLarge, format.MaxDepth)
	errTooIndirect = fmt.Errorf("%w: it nests more than %d pointers, slices and maps", storage.ErrTooLarge, maxHops)
	errTooLarge    = fmt.Errorf("%w: its JSON would be over %d MiB, with a copy for each use of what is shared", storage.ErrTooLarge, format.MaxData>>20)
)

// A flaw is what a walk found. It gathers its path as the walk unwinds, so a
// good state pays nothing for paths, nor for the search for cycles: a cycle
// ends as too deep or too large, and then shows as a reference passed twice.
type flaw struct {
	problem error
	steps   []step // The innermost first.
}

// A step is a part of a path, or a reference that was followed.
type step struct {
	text string
	to   reference
}

func flawed(problem string, args ...any) *flaw { return &flaw{problem: fmt.Errorf(problem, args...)} }
func tooLarge() *flaw                          { return flawed("is past the limit: %w", errTooLarge) }
func tooDeep() *flaw                           { return flawed("is past the limit: %w", errTooDeep) }

func (f *flaw) in(text string) *flaw { return &flaw{f.problem, append(f.steps, step{text: text})} }
func (f *flaw) at(key any) *flaw     { return f.in(fmt.Sprintf("[%#v]", key)) }

func (f *flaw) asError() error {
	if f == nil {
		return nil
	}
	path, passed := "state", map[reference]bool{}
	for _, s := range slices.Backward(f.steps) {
		path += s.text
		if s.text == "" && passed[s.to] {
			return fmt.Errorf("%.200s contains itself: tag the way back `json:\"-\"`", path)
		}
		passed[s.to] = true
	}
	return fmt.Errorf("%.200s %w", path, f.problem)
}
