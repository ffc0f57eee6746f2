package main

import (
	"fmt"
	"math/rand/v2"
)

// A dungeon is a roguelike's state: grids of small cells, a script's untyped
// variables, maps of maps and a recorded run.
type dungeon struct {
	Tick    int                          `json:"tick"`
	Floors  []floor                      `json:"floors"`
	Story   map[string]any               `json:"story"`
	Rumours map[string]map[string]string `json:"rumours"`
	Ghost   [][3]float32                 `json:"ghost"`
}

type floor struct {
	Seed  uint64   `json:"seed,string"`
	Cells [][]cell `json:"cells"`
	Deck  []string `json:"deck"`
}

type cell struct {
	Ground uint8  `json:"ground"`
	Seen   bool   `json:"seen,omitempty"`
	Thing  string `json:"thing,omitempty"`
}

func newDungeon(r *rand.Rand, size int) (*dungeon, *int) {
	const cards = "strike defend cleave dodge hex mend ignite parry"
	d := &dungeon{Story: map[string]any{}, Rumours: map[string]map[string]string{}}
	for level := range max(size/14_100, 1) {
		f := floor{Seed: r.Uint64(), Cells: make([][]cell, 16)}
		for y := range f.Cells {
			for range 24 {
				c := cell{Ground: uint8(r.IntN(6)), Seen: r.IntN(3) == 0}
				if r.IntN(12) == 0 {
					c.Thing = pick(r, "trap shrine door rat stairs")
				}
				f.Cells[y] = append(f.Cells[y], c)
			}
		}
		heard := map[string]string{}
		for i := range 40 {
			f.Deck = append(f.Deck, pick(r, cards))
			heard[fmt.Sprint("npc", r.IntN(999))] = pick(r, "friendly wary hostile dead")
			values := []any{r.IntN(2) == 0, float64(r.IntN(500)), pick(r, cards), []any{pick(r, cards), r.Float64()}}
			d.Story[fmt.Sprintf("act%d.scene%d", level, i)] = values[r.IntN(len(values))]
		}
		for range 200 {
			d.Ghost = append(d.Ghost, [3]float32{r.Float32() * 24, r.Float32() * 16, float32(r.IntN(360))})
		}
		d.Floors, d.Rumours[fmt.Sprint("floor", level)] = append(d.Floors, f), heard
	}
	return d, &d.Tick
}
