//go:build !js

package storage_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/host"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// locklessDisk is the real disk with no locks. It calls pause, if set, when a
// temp file is written and not yet renamed.
type locklessDisk struct {
	storage.OSDisk
	refusal error
	pause   func()
}

func (d locklessDisk) Lock(path string) (func(), error) {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return nil, d.refusal
}

func (d locklessDisk) Rename(from, to string) error {
	if d.pause != nil {
		d.pause()
	}
	return d.OSDisk.Rename(from, to)
}

func lockless(dir string, pause func()) *storage.Storage {
	return storage.OnDisk(dir, locklessDisk{refusal: noLocks[0], pause: pause})
}

func strayFiles(t *testing.T, dir string) int {
	return len(slices.DeleteFunc(namesIn(t, dir), func(name string) bool { return !strings.Contains(name, ".tmp") }))
}

func TestCaseTheFileSystemHasNoLocks(t *testing.T) {
	for _, refusal := range noLocks {
		dir := filepath.Join(t.TempDir(), "new")
		start := func() *testkit.Game { return testkit.Start(t, storage.OnDisk(dir, locklessDisk{refusal: refusal})) }
		stale := start().Saves("a", 1)
		other := start()
		other.Loads("a", 1)
		other.Saves("a", 2)
		testkit.Fails(t, stale.At(3).Write("a"), slot.ErrGuarded)
		start().Loads("a", 2)
		is.New(t).Equal(strayFiles(t, dir), 0)
	}
}

func TestAStoreWithNoLocksKeepsTheContract(t *testing.T) {
	storagetest.Run(t, func(t *testing.T) *storage.Storage { return lockless(t.TempDir(), nil) })
}

func TestALockThatFailsForAnotherReasonFailsTheWrite(t *testing.T) {
	s := storage.OnDisk(t.TempDir(), locklessDisk{refusal: os.ErrPermission})
	testkit.Fails(t, s.Save("k", "v"), os.ErrPermission)
	is.New(t).Equal(len(testkit.Contents(t, s)), 0)
}

func TestWithNoLocksAWriteOutlivesAnotherInItsMiddle(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	other := lockless(dir, nil)
	s := lockless(dir, func() { is.NoErr(other.Save("theirs", "2")) })
	is.NoErr(s.Save("first", "1")) // the other's first write clears away temp files
	is.NoErr(s.Transact(func(*storage.Storage) error {
		return host.FeaturesOf(s.Backend()).Unsynced.Set("copy", []byte("3"))
	}))
	is.Equal(testkit.Contents(t, s), map[string]string{"first": "1", "theirs": "2", "copy": "3"})
	is.Equal(strayFiles(t, dir), 0)
}

// startChild runs the current test again in a new process, and returns what that prints.
func startChild(t *testing.T, dir, letter string) (*exec.Cmd, *bufio.Scanner) {
	is := is.New(t)
	self, err := os.Executable()
	is.NoErr(err)
	cmd := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "CHILD_DIR="+dir, "CHILD_LETTER="+letter)
	out, err := cmd.StdoutPipe()
	is.NoErr(errors.Join(err, cmd.Start()))
	return cmd, bufio.NewScanner(out)
}

func TestTwoProcessesWithNoLocksLeaveNoTornSave(t *testing.T) {
	is := is.New(t)
	values := map[string]string{"a": strings.Repeat("a", 300_000), "b": strings.Repeat("b", 100_000)}
	if dir, letter := os.Getenv("CHILD_DIR"), os.Getenv("CHILD_LETTER"); dir != "" {
		s := lockless(dir, nil)
		// Each goes on until it has seen the other write between its own steps often enough.
		for overlaps := 0; overlaps < 30; {
			is.NoErr(s.Save("k", values[letter]))
			value, _, err := s.Load("k")
			is.NoErr(err)
			is.True(value == values["a"] || value == values["b"]) // it is whole
			if _, done, _ := s.Load("done"); done {
				return
			}
			if value != values[letter] {
				overlaps++
			}
		}
		is.NoErr(s.Save("done", ""))
		return
	}

	dir := t.TempDir()
	failures := make(chan error)
	for letter := range values {
		cmd, lines := startChild(t, dir, letter)
		go func() {
			for lines.Scan() {
				t.Log(lines.Text())
			}
			err := cmd.Wait()
			failures <- errors.Join(err, os.WriteFile(filepath.Join(dir, "done"), nil, 0o600))
		}()
	}
	is.NoErr(errors.Join(<-failures, <-failures))
	value := testkit.Contents(t, lockless(dir, nil))["k"]
	is.True(value == values["a"] || value == values["b"])
	is.Equal(strayFiles(t, dir), 0)
}

func TestKillsWithNoLocksLeaveOneStrayFile(t *testing.T) {
	is := is.New(t)
	if dir := os.Getenv("CHILD_DIR"); dir != "" {
		is.NoErr(lockless(dir, func() { fmt.Println("writing"); time.Sleep(time.Hour) }).Save("k", "new"))
		return
	}
	dir := t.TempDir()
	is.NoErr(lockless(dir, nil).Save("k", "old"))
	for range 5 {
		cmd, lines := startChild(t, dir, "")
		is.True(lines.Scan() && lines.Text() == "writing")
		is.NoErr(cmd.Process.Kill())
		is.True(cmd.Wait() != nil)
		is.Equal(strayFiles(t, dir), 1)
		is.Equal(testkit.Contents(t, lockless(dir, nil)), map[string]string{"k": "old"})
	}
	is.NoErr(lockless(dir, nil).Save("k", "new"))
	is.Equal(namesIn(t, dir), []string{"k"})
}
