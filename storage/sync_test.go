//go:build !js

package storage_test

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
)

func failingSyncs(t *testing.T, cause error) *storage.Storage {
	return newShakyDisk(t, func(step string) error {
		if strings.HasPrefix(step, "sync") {
			return &os.PathError{Op: step, Err: cause}
		}
		return nil
	}).store()
}

func TestCaseTheFileSystemRefusesASync(t *testing.T) {
	for _, refusal := range noSyncs {
		s := failingSyncs(t, refusal)
		g := testkit.Start(t, s).Saves("a", 1, 2)
		testkit.Start(t, s).Loads("a", 2)
		is.New(t).NoErr(testkit.Err(g.Delete("a")))
		is.New(t).Equal(len(g.Reported()), 0)
	}
}

func TestASyncThatFailsForAnotherReasonFailsTheWrite(t *testing.T) {
	broken := errors.New("input/output error")
	testkit.Fails(t, failingSyncs(t, broken).Save("k", "v"), broken)
}

func TestAQuickWriteIsAtomicAndWaitsForNothing(t *testing.T) {
	is := is.New(t)
	var steps []string
	s := newShakyDisk(t, func(step string) error { steps = append(steps, step); return nil }).store()
	quick := host.FeaturesOf(s.Backend()).Unsynced
	is.NoErr(s.Transact(func(*storage.Storage) error {
		steps = nil
		return errors.Join(quick.Set("k", []byte("v")), quick.Remove("old"))
	}))
	is.Equal(steps, []string{"stat", "create", "write", "close", "rename", "remove"})
	is.Equal(testkit.Contents(t, s), map[string]string{"k": "v"})
}

// BenchmarkCopy adds a 100 KB value and removes the one before, as a profile's history does.
func BenchmarkCopy(b *testing.B) {
	durable := storage.InDirectory(b.TempDir()).Backend()
	value := make([]byte, 100_000)
	for name, values := range map[string]host.Values{"durable": durable, "quick": host.FeaturesOf(durable).Unsynced} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if err := errors.Join(values.Set(name+strconv.Itoa(i+1), value), values.Remove(name+strconv.Itoa(i))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
