package main

import (
	"fmt"
	"math/rand/v2"
)

const (
	columns = 20
	shaft   = columns / 2 // Where the miner starts. No boulder lies below it.
)

// Mine is the saved state: exported fields of plain types.
type Mine struct {
	Seed uint64   // Decides where the gems and boulders lie.
	X, Y int      // The miner stands on the surface at Y = 0.
	Dug  []uint32 // A bit for each column of each row.
	Gems int
	Lamp int // How far the light reaches, in pixels.
}

func newMine() Mine { return Mine{Seed: rand.Uint64(), X: shaft, Lamp: 32} }

// Settings belong to the player, not to a save.
type Settings struct {
	Helmet uint // Counts through helmets.
	Hints  bool
}

func defaultSettings() Settings { return Settings{Hints: true} }

type tile int

const (
	sky tile = iota
	tunnel
	earth
	boulder
	gem
)

func (m *Mine) at(x, y int) tile {
	switch chance := m.noise(x, y) % 100; {
	case y <= 0:
		return sky
	case y < len(m.Dug) && m.Dug[y]&(1<<x) != 0:
		return tunnel
	case y > 1 && chance < 9:
		return gem
	case y > 1 && chance < 25 && x != shaft:
		return boulder
	default:
		return earth
	}
}

// noise returns a random number that is always the same for one place.
func (m *Mine) noise(x, y int) uint64 { return rand.NewPCG(m.Seed, uint64(y*columns+x)).Uint64() }

// dig moves the miner by one tile, and reports whether that was possible.
func (m *Mine) dig(dx, dy int) bool {
	x, y := m.X+dx, m.Y+dy
	if dx == dy || x < 0 || x >= columns || y < 0 || m.at(x, y) == boulder {
		return false
	}
	if m.at(x, y) == gem {
		m.Gems++
		m.Lamp = min(m.Lamp+2, 72)
	}
	for len(m.Dug) <= y {
		m.Dug = append(m.Dug, 0)
	}
	m.Dug[y] |= 1 << x
	m.X, m.Y = x, y
	return true
}

func (m *Mine) progress() string { return fmt.Sprintf("Depth %d, gems %d", m.Y, m.Gems) }
