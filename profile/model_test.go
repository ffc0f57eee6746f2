package profile_test

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// Every state in the model has a level of its own. These two are not states.
const vacant, ruined = 0, -1

var modelSlots = []string{"a", "b"}

// A model follows two games on one store, through faults and damage.
type model struct {
	t       *testing.T
	store   *storage.Storage
	note    string
	players [2]*player
	levels  int                     // How many have been made.
	held    map[string]int          // What each slot holds.
	history map[string]map[int]bool // What each has ever held, however briefly.
	fuse    atomic.Int32            // The step that burns it down to zero fails.
	fault   error
	shaken  map[string]bool // There has been a fault since the slot was written.
}

type player struct {
	*testkit.Game
	saw      map[int]bool // The levels that it wrote, read, or found there at its start.
	deferred bool         // One action may then store two states.
}

func (m *model) restart(i int) {
	if old := m.players[i]; old != nil {
		_ = old.Close()
		m.check(old, "", false)
	}
	store := storagetest.Faulty(m.store, func(storagetest.Op, string) error {
		if m.fuse.Add(-1) == 0 {
			return m.fault
		}
		return nil
	})
	m.players[i] = &player{Game: start(m.t, store), saw: map[int]bool{}}
	for level := range maps.Values(m.held) {
		m.players[i].saw[level] = level != ruined
	}
}

// check looks at the store after p has acted, and panics if the invariant is
// broken: a state is never overwritten by a game that has not seen it, except
// in a slot where it chose to force that.
func (m *model) check(p *player, slot string, forced bool) {
	for _, name := range modelSlots {
		now := ruined
		if s, err := start(m.t, m.store).Peek(name); err == nil {
			now = s.Level
		} else if errors.Is(err, profile.ErrNotFound) {
			now = vacant
		}
		was := m.held[name]
		m.checkCopies(name, was, now, forced && name == slot && !p.deferred)
		switch {
		case now == was, forced && name == slot:
		case now == vacant || now == ruined:
			panic(fmt.Sprintf("slot %s lost level %d", name, was))
		case was == ruined && m.history[name][now]: // recovered
		case was != vacant && !p.saw[was]:
			panic(fmt.Sprintf("slot %s: level %d was overwritten by a game that never saw it", name, was))
		case !p.saw[now]:
			panic(fmt.Sprintf("slot %s: level %d came from nowhere", name, now))
		}
		m.held[name], m.history[name][now] = now, true
	}
}

// checkCopies panics if a copy holds what its slot never did, or if a state has
// just left its slot with no copy. A fault excuses that for an ordinary write,
// but only a full store does for a forced one.
func (m *model) checkCopies(name string, was, now int, forced bool) {
	copies := start(m.t, m.store).BackedUp(name)
	for _, level := range copies {
		if level > 0 && !m.history[name][level] || len(copies) > 24 {
			panic(fmt.Sprintf("slot %s has the copies %v", name, copies))
		}
	}
	m.shaken[name] = m.shaken[name] || m.fault != nil
	excused := m.shaken[name] && (!forced || errors.Is(m.fault, storage.ErrQuota))
	if was > 0 && now > 0 && now != was && !excused && !slices.Contains(copies, was) {
		panic(fmt.Sprintf("slot %s: level %d is gone, and its copies are %v", name, was, copies))
	}
	if now != was {
		m.shaken[name] = m.fault != nil
	}
}

func (m *model) step(t *rapid.T) {
	i := rapid.IntRange(0, 1).Draw(t, "player")
	p, name := m.players[i], rapid.SampledFrom(modelSlots).Draw(t, "slot")
	action := rapid.SampledFrom(strings.Fields(
		"write write write deferred deferred flush replace read read latest delete import restore damage restart")).Draw(t, "action")
	m.levels++
	m.fault = nil
	level := m.levels
	p.State = state{Level: level, Note: m.note}
	p.saw[level] = action != "import"
	m.history[name][level] = true
	if action != "restart" && rapid.IntRange(0, 3).Draw(t, "faulty") == 0 {
		m.fault = rapid.SampledFrom([]error{errInjected, storage.ErrQuota}).Draw(t, "fault")
		m.fuse.Store(rapid.Int32Range(1, 12).Draw(t, "fuse"))
	}

	var err error
	var loaded profile.Loaded
	want, forced := m.held[name], false
	switch action {
	case "write":
		want, err = level, p.Write(name)
	case "deferred":
		// The clock stands still, so only a game's first is stored in the background.
		_ = p.WriteDeferred(name)
		p.deferred = true
	case "flush":
		_ = p.Flush()
	case "replace":
		want, forced, err = level, true, p.Replace(name)
	case "import":
		want, forced, err = level, true, p.Import(name, fmt.Sprintf(`{"savekit":1,"version":1,"timestamp":1,"summary":{"level":%d},"data":{"level":%[1]d}}`, level))
	case "restore":
		if backups, _ := p.Backups(name); len(backups) > 0 {
			forced, err = true, p.Restore(name, backups[0].ID)
		}
	case "delete":
		want, forced, err = vacant, true, errOf(p.Delete(name))
	case "read":
		loaded, err = p.Read(name)
	case "latest":
		loaded, err = p.ReadLatest()
	case "damage":
		put(m.t, m.store, name, "garbage")
		m.held[name] = ruined
		for _, p := range m.players {
			p.saw[ruined] = false
		}
	case "restart":
		m.restart(i)
	}
	if runtime.GOOS != "js" { // A browser's timers cannot fire until the test is over.
		synctest.Wait()
	}
	m.fuse.Store(0)
	m.check(p, name, forced)

	if acknowledged := err == nil && (action == "write" || forced && action != "restore"); acknowledged && m.held[name] != want {
		t.Fatalf("%s succeeded, yet slot %s holds %d and not %d", action, name, m.held[name], want)
	}
	if loaded.Slot != "" {
		m.noteRead(t, p, loaded, action == "latest")
	}
}

func (m *model) noteRead(t *rapid.T, p *player, loaded profile.Loaded, everySlot bool) {
	level, held := p.State.Level, m.held[loaded.Slot]
	if level != held && (!loaded.Recovered || !m.history[loaded.Slot][level]) {
		t.Fatalf("read level %d from slot %s, which holds %d", level, loaded.Slot, held)
	}
	for name, level := range m.held {
		if name == loaded.Slot || everySlot && level != ruined {
			p.saw[level] = true
		}
	}
}

func TestNoGameOverwritesWhatItHasNotSeen(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := &model{t: t, store: storage.InMemory(), held: map[string]int{}, shaken: map[string]bool{}, history: map[string]map[int]bool{"a": {}, "b": {}}}
			if rapid.Bool().Draw(rt, "compressed") {
				m.store, m.note = testkit.Scarce(m.store), strings.Repeat("compress me ", 200)
			}
			m.restart(0)
			m.restart(1)
			defer func() { _, _ = m.players[0].Close(), m.players[1].Close() }()
			for range 40 {
				m.step(rt)
			}
		})
	})
}
