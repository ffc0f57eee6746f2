package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/savekit/savekit/slot"
)

// timeTheRest prints the time of every other operation, among 5 slots.
func timeTheRest() {
	var names []string
	rows := map[string]string{}
	for _, size := range []int{1e3, 1e5, 1e6} {
		timeAt(size, func(name string, run func()) {
			if rows[name] == "" {
				names = append(names, name)
			}
			rows[name] += " " + ms(medians(contender{run: run})[0]) + " |"
		})
	}
	fmt.Println("\n| Operation | 1 KB | 100 KB | 1 MB |\n|---|---|---|---|")
	for _, name := range names {
		fmt.Printf("| %s |%s\n", name, rows[name])
	}

	few, many := newPlace(), newPlace()
	defer few.remove()
	defer many.remove()
	times := medians(writeAmong(few, 10), writeAmong(many, 1000))
	fmt.Printf("\nA 1 KB Write takes %s among 10 slots, and %s among 1,000.\n", ms(times[0]), ms(times[1]))
}

func timeAt(size int, row func(name string, run func())) {
	place := newPlace()
	defer place.remove()
	state, tick := newWorld(rand.New(rand.NewPCG(*seed, 0)), size)
	p := open(place.store, state, tick, "")
	for _, name := range []string{"a", "a", "b", "c", "d", "e"} {
		check(p.Write(name))
	}
	code := must(p.Export("a"))
	row("New", func() { open(place.store, state, tick, "") })
	row("ReadLatest", func() { must(p.ReadLatest()) })
	row("Peek", func() { must(p.Peek("a")) })
	row("Exists", func() { must(p.Exists("a")) })
	row("Backups", func() { must(p.Backups("a")) })
	row("WriteThrottled, skipped", func() { must(p.WriteThrottled("a", time.Hour)) })
	row("Export", func() { must(p.Export("a")) })
	row("Import", func() { check(p.Import("b", code)) })
	row("Replace", func() { check(p.Replace("b")) })
	must(p.Delete("b"))

	signed := open(place.store, state, tick, "secret")
	row("Write, signed", func() { check(signed.Write("b")) })
	row("Read, signed", func() { must(signed.Read("b")) })

	data := must(json.Marshal(state))
	text := func() string { *tick++; return string(strconv.AppendInt(data, int64(*tick), 10)) }
	store := place.store.WithMaxBytes(2 * len(data))
	row("storage Save", func() { check(store.Save("raw", text())) })
	row("storage Load", func() { _, _, err := store.Load("raw"); check(err) })
	s := slot.New(store, "raw")
	row("slot Load", func() { _, _, err := s.Load(); check(err) })
	row("slot Write", func() { must(s.Write(text())) })
}

func writeAmong(place place, slots int) contender {
	state, tick := newWorld(rand.New(rand.NewPCG(*seed, 0)), 1e3)
	p := open(place.store, state, tick, "")
	for i := range slots {
		check(p.Write(strconv.Itoa(i)))
	}
	return contender{run: func() { check(p.Write("0")) }}
}
