package storage_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func TestPlatformConforms(t *testing.T) { storagetest.Run(t, testkit.Platform) }

func TestMemoryConforms(t *testing.T) {
	storagetest.Run(t, func(*testing.T) *storage.Storage { return storage.InMemory() })
}

func TestFaultyConformsWhileNothingFails(t *testing.T) {
	storagetest.Run(t, func(t *testing.T) *storage.Storage {
		return storagetest.Faulty(testkit.Platform(t), func(storagetest.Op, string) error { return nil })
	})
}

func TestApplicationsAndNamespacesDoNotCross(t *testing.T) {
	is := is.New(t)
	if runtime.GOOS != "js" {
		testkit.Home(t)
	}
	stores := []*storage.Storage{
		storage.New("cave"), storage.New("cave2"), storage.New("Cave"), storage.New("con"),
		storage.New("cave", storage.WithNamespace("other")),
	}
	for i, s := range stores {
		is.NoErr(s.Save("k", strings.Repeat("x", i)))
	}
	for i, s := range stores {
		is.Equal(testkit.Contents(t, s), map[string]string{"k": strings.Repeat("x", i)})
		is.NoErr(s.Remove("k"))
	}
}

func allFail(t *testing.T, s *storage.Storage, want error, words ...string) {
	t.Helper()
	_, _, loadErr := s.Load("k")
	for _, err := range []error{loadErr, s.Save("k", "v"), s.Remove("k"), testkit.Err(s.Keys()), testkit.Err(s.CompareAndSwap("k", nil, "v"))} {
		testkit.Fails(t, err, want, words...)
	}
}

func TestABadNameMakesAStoreUnavailable(t *testing.T) {
	allFail(t, storage.New("../cave"), storage.ErrUnavailable, "../cave")
	allFail(t, storage.New("cave", storage.WithNamespace("")), storage.ErrUnavailable, "namespace")
	allFail(t, storage.InDirectory(""), storage.ErrUnavailable)
}

func TestErrorsKeepTheirKindKeyAndCause(t *testing.T) {
	cause := errors.New("cosmic ray")
	s := storagetest.Faulty(storage.InMemory(), func(op storagetest.Op, _ string) error {
		if op == storagetest.Lock {
			return nil
		}
		return cause
	})
	allFail(t, s, cause)
	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrRead, `"k"`)
	testkit.Fails(t, s.Save("k", ""), storage.ErrWrite, `"k"`)
	testkit.Fails(t, storage.ErrQuota, storage.ErrWrite)
	testkit.Fails(t, storage.ErrDamaged, storage.ErrRead)
}

func TestTheDefaultLimitIsMaxBytes(t *testing.T) {
	s, text := storage.InMemory(), strings.Repeat("x", storage.MaxBytes+1)
	testkit.Fails(t, s.Save("k", text), storage.ErrTooLarge, "1048577")
	is.New(t).NoErr(s.WithMaxBytes(len(text)).Save("k", text))
	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrRead, "limit")
}
