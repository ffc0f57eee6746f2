//go:build !js

package profile_test

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

// These tests run themselves as child processes, which find their folder and
// their mode in the environment.

func child(t *testing.T, dir, mode string) *exec.Cmd {
	self, err := os.Executable()
	is.New(t).NoErr(err)
	cmd := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "CHILD_DIR="+dir, "CHILD_MODE="+mode)
	return cmd
}

func TestKillsLoseNoAcknowledgedSave(t *testing.T) {
	if dir := os.Getenv("CHILD_DIR"); dir != "" {
		saveUntilKilled(t, storage.InDirectory(dir), os.Getenv("CHILD_MODE"))
	}
	is, dir := is.New(t), t.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	modes := []string{"write", "write compressed", "deferred", "deferred compressed", "replace"}
	midWrite, most := 0, 0
	for kill := range 300 {
		cmd := child(t, dir, modes[kill%len(modes)])
		out, err := cmd.StdoutPipe()
		is.NoErr(errors.Join(err, cmd.Start()))

		acknowledged := 0
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if acknowledged == 0 {
				time.AfterFunc(time.Duration(random.IntN(10_000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
			acknowledged, err = strconv.Atoi(lines.Text())
			is.NoErr(err)
		}
		is.True(cmd.Wait() != nil && acknowledged > 0) // it was saving when it was killed

		g := start(t, storage.InDirectory(dir))
		loaded, err := g.Read("a")
		is.NoErr(err)
		is.True(!loaded.Recovered && g.State.Level >= acknowledged && g.State.Note == noteFor(g.State.Level))
		files, err := os.ReadDir(dir)
		is.NoErr(err)
		most = max(most, len(files))
		if files[1].Name() == ".tmp" {
			midWrite++
		}
	}
	t.Logf("300 kills, %d of them with a file half written; at most %d files", midWrite, most)
	is.True(most <= 27) // the save, its copies, the lock and a temp file
	is.True(midWrite > 0)
}

func noteFor(level int) string { return strings.Repeat(strconv.Itoa(level)+" ", 10_000) }

func saveUntilKilled(t *testing.T, store *storage.Storage, mode string) {
	is := is.New(t)
	if strings.HasSuffix(mode, "compressed") {
		store = testkit.Scarce(store)
	}
	g := start(t, store)
	_, err := g.Read("a")
	is.True(err == nil || errors.Is(err, profile.ErrNotFound))
	for level := g.State.Level + 1; ; level++ {
		g.State = state{Level: level, Note: noteFor(level)}
		switch strings.Fields(mode)[0] {
		case "write":
			is.NoErr(g.Write("a"))
		case "deferred":
			is.NoErr(errors.Join(g.WriteDeferred("a"), g.Flush()))
		case "replace":
			is.NoErr(g.Replace("a"))
		}
		fmt.Println(level)
	}
}

func TestTwoProcessesLoseNoUpdate(t *testing.T) {
	const each = 200
	is := is.New(t)
	if dir := os.Getenv("CHILD_DIR"); dir != "" {
		g := start(t, storage.InDirectory(dir))
		_, _ = os.Stdin.Read(make([]byte, 1)) // Wait for the other.
		for added := 0; added < each; {
			is.NoErr(errOf(g.Read("a")))
			// On a slow disk, the other may keep the lock for all of the wait.
			err := g.At(g.State.Level + 1).Write("a")
			if !errors.Is(err, slot.ErrGuarded) && !strings.Contains(fmt.Sprint(err), "another program has held") {
				is.NoErr(err)
				added++
			}
		}
		fmt.Println("conflicts:", len(g.Reported()))
		return
	}

	dir := t.TempDir()
	start(t, storage.InDirectory(dir)).Saves("a", 0)
	gate, open, err := os.Pipe()
	is.NoErr(err)
	var outputs [2]strings.Builder
	children := [2]*exec.Cmd{child(t, dir, ""), child(t, dir, "")}
	for i, cmd := range children {
		cmd.Stdin, cmd.Stdout = gate, &outputs[i]
		is.NoErr(cmd.Start())
	}
	err = errors.Join(open.Close(), children[0].Wait(), children[1].Wait(), gate.Close())
	t.Log(outputs[0].String(), outputs[1].String())
	is.NoErr(err)
	start(t, storage.InDirectory(dir)).Loads("a", 2*each)
}
