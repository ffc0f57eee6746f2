package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

// A flaw is what a walk found. It gathers its path as the walk unwinds, so a
// sound state pays nothing for paths, nor for the search for cycles: a cycle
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

var (
	errTooDeep  = fmt.Errorf("%w: it nests deeper than %d levels", storage.ErrTooLarge, format.MaxDepth)
	errTooLarge = fmt.Errorf("%w: its JSON would be over %d MiB, with a copy for each use of what is shared", storage.ErrTooLarge, format.MaxData>>20)
)

func tooDeep() *flaw  { return flawed("is past the limit: %w", errTooDeep) }
func tooLarge() *flaw { return flawed("is past the limit: %w", errTooLarge) }

func (f *flaw) in(text string) *flaw {
	f.steps = append(f.steps, step{text: text})
	return f
}

func (f *flaw) at(key any) *flaw { return f.in(fmt.Sprintf("[%#v]", key)) }

func (f *flaw) ofKey() *flaw { return flawed("has a key that %w", f.problem) }

func (f *flaw) through(to reference) *flaw {
	to.depth = 0
	f.steps = append(f.steps, step{to: to})
	return f
}

func (f *flaw) asError() error {
	var path strings.Builder
	problem, passed := f.problem, map[reference]bool{}
	for _, s := range slices.Backward(f.steps) {
		if path.WriteString(s.text); s.text == "" && passed[s.to] {
			problem = errors.New("contains itself: tag the way back `json:\"-\"`")
			break
		}
		passed[s.to] = true
	}
	return fmt.Errorf("state%.200s %w", path.String(), problem)
}
