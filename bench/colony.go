package main

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// A colony is a management game's state: many small maps and slices, embedded
// structs, optional pointers, random identifiers and a date.
type colony struct {
	Tick     int          `json:"tick"`
	Founded  time.Time    `json:"founded"`
	Settlers []*settler   `json:"settlers"`
	Rooms    map[int]room `json:"rooms"`
	Journal  []event      `json:"journal"`
}

type placed struct {
	ID string   `json:"id"`
	At [2]int16 `json:"at"`
}

type settler struct {
	placed
	Name   string         `json:"name"`
	Mood   float32        `json:"mood"`
	Skills map[string]int `json:"skills"`
	Traits []string       `json:"traits,omitempty"`
	Task   *task          `json:"task,omitempty"`
}

type task struct {
	Kind     string  `json:"kind"`
	Room     int     `json:"room"`
	Progress float64 `json:"progress"`
}

type room struct {
	placed
	Kind    string `json:"kind"`
	Powered bool   `json:"powered,omitempty"`
	Stock   []item `json:"stock"`
}

type event struct {
	Day  int    `json:"day"`
	Text string `json:"text"`
}

func newColony(r *rand.Rand, size int) (*colony, *int) {
	const work, goods = "mining cooking building farming healing hauling research", "rice steel cloth herbs timber glass"
	c := &colony{Founded: time.Unix(1.7e9+r.Int64N(1e8), 0).UTC(), Rooms: map[int]room{}}
	somewhere := func() placed {
		return placed{fmt.Sprintf("%016x", r.Uint64()), [2]int16{int16(r.IntN(500)), int16(r.IntN(500))}}
	}
	for i := range size / 432 {
		s := &settler{placed: somewhere(), Mood: r.Float32(), Skills: map[string]int{}}
		s.Name = pick(r, "Ada Bram Chiyo Dmitri Éowyn Farid Greta") + " " + pick(r, "Okafor Lindqvist Marsh Núñez Tanaka")
		for range 2 + r.IntN(5) {
			s.Skills[pick(r, work)] = r.IntN(20)
		}
		for range r.IntN(3) {
			s.Traits = append(s.Traits, pick(r, "brave greedy kind nocturnal clumsy"))
		}
		if r.IntN(3) > 0 {
			s.Task = &task{pick(r, work), r.IntN(i + 1), r.Float64()}
		}
		c.Settlers = append(c.Settlers, s)

		home := room{somewhere(), pick(r, "bedroom kitchen store workshop clinic"), r.IntN(2) == 0, []item{}}
		for range r.IntN(5) {
			home.Stock = append(home.Stock, item{pick(r, goods), r.IntN(300)})
		}
		c.Rooms[i] = home
		for range 2 {
			text := fmt.Sprintf("%s %s %d %s.", s.Name, pick(r, "found traded lost delivered"), r.IntN(90), pick(r, goods))
			c.Journal = append(c.Journal, event{i / 4, text})
		}
	}
	return c, &c.Tick
}
