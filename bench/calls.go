package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
)

// timeCalls times the calls that have a baseline.
func (g game[T]) timeCalls() figures {
	const slots = 10
	p := g.open("bench", "")
	times := medians(1500*time.Millisecond,
		contender{name: "bareWrite", run: g.bareWrite},
		contender{name: "WriteDeferred", run: func() { check(p.WriteDeferred("0")) }, after: func() { check(p.Flush()) }},
		contender{name: "Write", run: func() { check(p.Write("0")) }},
	)
	for i := range slots {
		check(p.Write(strconv.Itoa(i)))
	}
	maps.Copy(times, medians(1500*time.Millisecond,
		contender{name: "bareRead", run: g.bareRead},
		contender{name: "Read", run: func() { must(p.Read("0")) }},
		contender{name: "List", run: func() { must(p.List()) }},
	))
	times["bareList"] = slots * times["bareRead"]
	check(p.Close())
	return times
}

// timeOthers times every other operation, among 5 slots.
func (g game[T]) timeOthers() (rows []figures) {
	row := func(name string, run func()) {
		rows = append(rows, medians(150*time.Millisecond, contender{name: name, run: run}))
	}
	p := g.open("bench", "")
	for _, name := range []string{"a", "a", "b", "c", "d", "e"} {
		check(p.Write(name))
	}
	code := must(p.Export("a"))
	row("New", func() { check(g.open("bench", "").Close()) })
	row("ReadLatest", func() { must(p.ReadLatest()) })
	row("Peek", func() { must(p.Peek("a")) })
	row("Exists", func() { must(p.Exists("a")) })
	row("Backups", func() { must(p.Backups("a")) })
	row("WriteThrottled, skipped", func() { must(p.WriteThrottled("a", time.Hour)) })
	row("Export", func() { must(p.Export("a")) })
	row("Import", func() { check(p.Import("b", code)) })
	row("Replace", func() { check(p.Replace("b")) })
	row("Copy", func() { check(p.Copy("a", "c")) })
	from, to := "d", "f"
	row("Rename", func() { check(p.Rename(from, to)); from, to = to, from })
	all := must(p.ExportAll())
	row("ExportAll", func() { must(p.ExportAll()) })
	row("ImportAll", func() { check(p.ImportAll(all)) })
	row("ExportState", func() { must(p.ExportState()) })
	row("PeekCode", func() { _, _, err := p.PeekCode(code); check(err) })
	for _, name := range []string{"b", "c", "d", "e", "f"} {
		must(p.Delete(name))
	}

	picture := make([]byte, 64<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture)
	album := must(profile.New(profile.Config[int]{Key: "album", State: new(int), Storage: g.store, Thumbnail: func() []byte { return picture }}))
	for i := range 20 {
		check(album.Write(strconv.Itoa(i)))
	}
	row("List, 20 thumbnails of 64 KiB", func() { must(album.List()) })

	signed := g.open("signed", "secret")
	row("Write, signed", func() { check(signed.Write("a")) })
	row("Read, signed", func() { must(signed.Read("a")) })

	g.bareWrite()
	data := string(g.read())
	text := func() string { *g.tick++; return data + strconv.Itoa(*g.tick) }
	store := g.store.WithMaxBytes(2 * len(data))
	row("Storage.Save", func() { check(store.Save("raw", text())) })
	row("Storage.Load", func() { _, _, err := store.Load("raw"); check(err) })
	s := slot.New(store, "raw")
	row("Slot.Load", func() { _, _, err := s.Load(); check(err) })
	row("Slot.Write", func() { must(s.Write(text())) })
	return rows
}

// timeGrowth times a write among few and many slots, and few and many copies.
func (g game[T]) timeGrowth() figures {
	var contenders []contender
	counts := figures{}
	for _, among := range []struct {
		name            string
		slots, replaces int
	}{{"fewSlots", 10, 0}, {"manySlots", 1000, 0}, {"fewCopies", 1, 0}, {"manyCopies", 1, 30}} {
		place := newPlace()
		defer place.remove()
		p := g.openIn(place.store, "bench", "")
		for i := range among.slots {
			check(p.Write(strconv.Itoa(i)))
		}
		for range among.replaces {
			check(p.Replace("0"))
		}
		contenders = append(contenders, contender{
			name:  among.name,
			run:   func() { check(p.Write("0")) },
			after: func() { counts[among.name+"Backups"] = float64(len(must(p.Backups("0")))) },
		})
	}
	times := medians(time.Second, contenders...)
	maps.Copy(times, counts)
	return times
}

// figures are measurements by name. Times are in milliseconds.
type figures map[string]float64

// A contender is timed in turn with others. Only run is on the clock.
type contender struct {
	name       string
	run, after func()
}

// medians runs the contenders in turn, for at least the given time, and returns
// the median of each. The first third of the rounds is a warm-up.
func medians(atLeast time.Duration, contenders ...contender) figures {
	const fewestRounds = 10
	times := map[string][]float64{}
	for round, began := 0, time.Now(); round < fewestRounds || time.Since(began) < atLeast; round++ {
		// In a fixed order, garbage collection could fall on the same one each round.
		for _, i := range rand.Perm(len(contenders)) {
			c := contenders[i]
			time.Sleep(time.Millisecond) // A browser handles its events here, as between frames.
			start := time.Now()
			c.run()
			times[c.name] = append(times[c.name], time.Since(start).Seconds()*1000)
			if c.after != nil {
				c.after()
			}
		}
	}
	result := figures{}
	for name, all := range times {
		warm := all[len(all)/3:]
		slices.Sort(warm)
		result[name] = warm[len(warm)/2]
	}
	return result
}
