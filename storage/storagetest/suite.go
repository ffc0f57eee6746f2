package storagetest

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/savekit/savekit/storage"
)

// Run checks that a backend behaves as [storage.Backend] requires. open must
// return an empty store each time.
func Run(t *testing.T, open func(*testing.T) *storage.Storage) {
	for _, test := range []struct {
		name string
		run  func(store)
	}{
		{"missing and empty differ", missingAndEmpty},
		{"text comes back identical", textIsIdentical},
		{"awkward keys stay distinct", keysStayDistinct},
		{"bad input changes nothing", badInput},
		{"damage is not absence", damage},
		{"compare and swap", compareAndSwap},
		{"concurrent swaps lose nothing", concurrentSwaps},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(store{open(t), t}) })
	}
}

type store struct {
	*storage.Storage
	t *testing.T
}

// gives fails the test unless err matches want, which may be nil.
func (s store) gives(err, want error) {
	s.t.Helper()
	if !errors.Is(err, want) {
		s.t.Fatalf("got error %v, want %v", err, want)
	}
}

// holds fails the test unless the store has exactly these contents.
func (s store) holds(want map[string]string) {
	s.t.Helper()
	keys, err := s.Keys()
	s.gives(err, nil)
	if !slices.Equal(keys, slices.Sorted(maps.Keys(want))) {
		s.t.Fatalf("got keys %q, want %q", keys, slices.Sorted(maps.Keys(want)))
	}
	for key, value := range want {
		if text, found, err := s.Load(key); text != value || !found || err != nil {
			s.t.Fatalf("Load(%q) = %.60q, %v, %v; want %.60q", key, text, found, err, value)
		}
	}
}

func missingAndEmpty(s store) {
	s.gives(s.Remove("k"), nil)
	s.gives(s.Save("k", ""), nil)
	s.holds(map[string]string{"k": ""})
	s.gives(s.Remove("k"), nil)
	s.holds(nil)
	if _, found, err := s.Load("k"); found || err != nil {
		s.t.Fatalf("a removed key gave found %v, error %v", found, err)
	}
}

func textIsIdentical(s store) {
	for _, text := range []string{
		strings.Repeat("x", storage.MaxBytes), "null", "\uFEFF\uFEFFmark", "a\x00b", "a\r\nb\n", " 勇者 🐉 ", "\uFFFD\uFFFF",
	} {
		s.gives(s.Save("k", text), nil)
		s.holds(map[string]string{"k": text})
	}
}

func keysStayDistinct(s store) {
	want := map[string]string{}
	for _, key := range []string{
		"save", "Save", "SAVE", "con", "CON", "nul.v1", "com1.x", "x", "x.", "x..", "-", "_", "length", "__proto__",
		strings.Repeat("A", 128), strings.Repeat("a", 128), strings.Repeat("A", 127) + ".",
	} {
		want[key] = "value of " + key
		s.gives(s.Save(key, want[key]), nil)
	}
	s.holds(want)
	s.gives(s.Remove("Save"), nil)
	delete(want, "Save")
	s.holds(want)
}

func badInput(s store) {
	s.gives(s.Save("k", "old"), nil)
	for _, key := range []string{"", ".hidden", "..", "../k", `a\b`, "a:b", "a b", "é", "k\x00", strings.Repeat("k", 129)} {
		_, _, err := s.Load(key)
		s.gives(err, storage.ErrInvalidKey)
		s.gives(s.Save(key, "new"), storage.ErrInvalidKey)
		s.gives(s.Remove(key), storage.ErrInvalidKey)
	}
	s.gives(s.WithMaxBytes(3).Save("k", "four"), storage.ErrTooLarge)
	s.gives(s.Save("k", "\xFF"), storage.ErrWrite)
	s.holds(map[string]string{"k": "old"})
}

func damage(s store) {
	s.gives(s.Save("k", "four"), nil)
	_, _, err := s.WithMaxBytes(3).Load("k")
	s.gives(err, storage.ErrRead)

	// A store that holds only text may keep U+FFFD in place of the bad byte.
	s.gives(s.SaveBytes("k", []byte("a\xFFb")), nil)
	if text, _, err := s.Load("k"); text != "a\uFFFDb" {
		s.gives(err, storage.ErrDamaged)
	}
}

func compareAndSwap(s store) {
	for i, step := range []struct {
		old  *string
		text string
		want bool
	}{
		{new(""), "no", false}, {nil, "", true}, {nil, "no", false}, {new(""), "one", true}, {new("two"), "no", false},
	} {
		if swapped, err := s.CompareAndSwap("k", step.old, step.text); swapped != step.want || err != nil {
			s.t.Fatalf("swap %d gave %v, %v; want %v", i, swapped, err, step.want)
		}
	}
	s.holds(map[string]string{"k": "one"})
}

func concurrentSwaps(s store) {
	const writers, each = 4, 10
	s.gives(s.Save("n", "0"), nil)
	var wg sync.WaitGroup
	for range writers {
		wg.Go(func() {
			for done := 0; done < each; {
				old, _, loadErr := s.Load("n")
				n, parseErr := strconv.Atoi(old)
				swapped, swapErr := s.CompareAndSwap("n", &old, strconv.Itoa(n+1))
				if err := errors.Join(loadErr, parseErr, swapErr); err != nil {
					s.t.Error(err)
					return
				}
				if swapped {
					done++
				}
			}
		})
	}
	wg.Wait()
	s.holds(map[string]string{"n": strconv.Itoa(writers * each)})
}
