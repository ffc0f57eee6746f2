package profile_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

// A month follows one player on two devices, which a cloud rule for *.save joins.
// Every save has a level of its own, and the month knows the truth about each.
type month struct {
	*rand.Rand
	now     time.Duration // True time. The devices' clocks may be off.
	lines   []int         // By level, how many saves led to it.
	devices [2]*device
	cloud   []*storage.Storage // Every upload.
	events  map[string]int
}

type device struct {
	store  *storage.Storage
	skew   time.Duration
	jumped bool
	held   []int // Each level that slot "auto" has held here, in order.
	heldAt []time.Duration
	saved  []int // Those that this device saved.
}

func (d *device) holds(level int, now time.Duration) {
	if len(d.held) == 0 || d.held[len(d.held)-1] != level {
		d.held, d.heldAt = append(d.held, level), append(d.heldAt, now)
	}
}

func TestAPlayersMonth(t *testing.T) {
	events := map[string]int{}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &month{Rand: rand.New(rand.NewPCG(seed, 1)), lines: []int{0}, events: events}
			m.devices = [2]*device{{store: storage.InMemory()}, {store: storage.InMemory()}}
			if seed == 0 {
				m.devices[0].store = testkit.Platform(t)
			}
			for m.now < 30*day {
				m.now += m.between(time.Minute, 30*time.Hour)
				d := m.devices[m.IntN(3)/2]
				if seed%2 == 1 && m.happens("clock jump", 15) {
					d.skew, d.jumped = m.between(time.Hour, 700*day)*time.Duration(m.IntN(3)-1), true
				}
				synctest.Test(t, func(t *testing.T) { // Each has a clock of its own.
					time.Sleep(1000*day + m.now + d.skew)
					m.sitting(t, d)
					m.check(t, d)
				})
			}
		})
	}
	t.Log(events)
	is.New(t).Equal(len(events), 10) // each kind of event has happened
}

// between favours short times.
func (m *month) between(least, most time.Duration) time.Duration {
	return least + time.Duration(m.Float64()*m.Float64()*float64(most-least))
}

func (m *month) happens(event string, oneIn int) bool {
	if m.IntN(oneIn) > 0 {
		return false
	}
	m.events[event]++
	return true
}

func clone(t *testing.T, store *storage.Storage) *storage.Storage {
	other := storage.InMemory()
	for _, values := range []map[string]string{testkit.Contents(t, store), testkit.Copies(t, store)} {
		for key, value := range values {
			is.New(t).NoErr(other.SaveBytes(key, []byte(value)))
		}
	}
	return other
}

// spoil damages or removes one value.
func (m *month) spoil(t *testing.T, store *storage.Storage, key string) {
	if strings.HasSuffix(key, ".copy") {
		store = testkit.History(store)
	}
	value, _, err := store.LoadBytes(key)
	if m.happens("vanished value", 2) {
		is.New(t).NoErr(errors.Join(err, store.Remove(key)))
	} else if len(value) > 0 && m.happens("damaged value", 1) {
		value[m.IntN(len(value))] ^= 1 << m.IntN(7)
		is.New(t).NoErr(store.SaveBytes(key, value))
	}
}

func (m *month) sitting(t *testing.T, d *device) {
	is := is.New(t)
	if len(m.cloud) > 0 && !m.happens("offline", 6) {
		upload := len(m.cloud) - 1
		if m.happens("rollback", 10) {
			upload = m.IntN(len(m.cloud))
		}
		mirror(t, m.cloud[upload], d.store)
	}
	g, line := m.resume(t, d)
	for range 1 + m.IntN(40) {
		pause := m.between(time.Second, 6*time.Minute)
		time.Sleep(pause)
		m.now += pause
		name, write := "auto", g.Write
		switch {
		case m.happens("new game", 100):
			line, write = 0, g.Replace
		case m.happens("old save loaded", 100):
			if _, err := g.Read("manual"); !errors.Is(err, profile.ErrNotFound) {
				is.NoErr(err)
				line = m.lines[g.State.Level]
			}
		case m.happens("manual save", 30):
			name = "manual"
		case m.happens("restart", 20):
			if m.IntN(3) == 0 {
				m.spoil(t, d.store, key("auto"))
			}
			if want := d.held; len(want) > 0 {
				g, line = m.resume(t, d)
				is.Equal(g.State.Level, want[len(want)-1])
				write = g.Write
			}
		}
		line++
		m.lines = append(m.lines, line)
		g.At(len(m.lines) - 1)
		is.NoErr(write(name))
		if name == "auto" {
			d.saved = append(d.saved, g.State.Level)
			d.holds(g.State.Level, m.now)
		}
	}
	upload := storage.InMemory()
	mirror(t, d.store, upload)
	m.cloud = append(m.cloud, upload)
}

// resume starts the game and continues. It returns the length of the line loaded.
func (m *month) resume(t *testing.T, d *device) (*testkit.Game, int) {
	is, g := is.New(t), start(t, d.store)
	loaded, err := g.Read("auto")
	if errors.Is(err, profile.ErrNotFound) && len(d.held) == 0 {
		return g, 0
	}
	is.NoErr(err)
	line := m.lines[g.State.Level]
	if last := len(d.saved) - 1; last >= 0 && m.lines[d.saved[last]] > line && m.happens("ahead", 1) {
		is.True(loaded.Ahead != "")
	}
	d.holds(g.State.Level, m.now)
	return g, line
}

func (m *month) check(t *testing.T, d *device) {
	if len(d.held) == 0 {
		return
	}
	is, current := is.New(t), d.held[len(d.held)-1]
	copies := slices.Sorted(maps.Keys(testkit.Copies(t, d.store)))
	copies = slices.DeleteFunc(copies, func(key string) bool { return !strings.HasPrefix(key, "cave.auto.") })
	is.True(len(copies) <= 24)

	// One damaged or missing value loses no acknowledged save.
	for _, k := range []string{key("auto"), copyOf(t, d.store, get(t, d.store, "auto")), copies[m.IntN(len(copies))]} {
		store := clone(t, d.store)
		m.spoil(t, store, k)
		start(t, store).Loads("auto", current)
	}

	// The end of the longest line is within reach.
	g := start(t, clone(t, d.store))
	byLine := func(a, b int) int { return m.lines[a] - m.lines[b] }
	levels := slices.DeleteFunc(append(g.BackedUp("auto"), current), func(level int) bool { return level < 0 })
	longest := slices.MaxFunc(levels, byLine)
	is.Equal(byLine(longest, slices.MaxFunc(d.held, byLine)), 0)
	if longest != current {
		backups, err := g.Backups("auto")
		is.NoErr(errors.Join(err, g.Restore("auto", backups[slices.Index(levels, longest)].ID)))
		g.Loads("auto", longest)
	}

	// Each age at which the slot changed has a copy near it. A clock that jumps
	// makes the copies seem up to a day older each time.
	var ages, copyAges []time.Duration
	for i, level := range d.held {
		if ages = append(ages, d.heldAt[len(d.held)-1]-d.heldAt[i]); slices.Contains(levels, level) {
			copyAges = append(copyAges, ages[i])
		}
	}
	for _, want := range ages {
		near := func(age time.Duration) bool { return want/4 <= age && age <= want*4 }
		if want >= time.Minute && (!d.jumped || want > 2*day) && !slices.ContainsFunc(copyAges, near) {
			t.Fatalf("no copy is near %v old: %v", want, copyAges)
		}
	}
}
