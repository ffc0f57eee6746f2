package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Each shape is built to about a given size of JSON, from a fixed seed, and has
// a counter that changes before every write.

type world struct {
	Tick     int             `json:"tick"`
	Entities []entity        `json:"entities"`
	Tiles    []int           `json:"tiles"`
	Flags    map[string]bool `json:"flags"`
}

type entity struct {
	ID    int     `json:"id"`
	Kind  string  `json:"kind"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	HP    int     `json:"hp"`
	Alive bool    `json:"alive"`
	Items []item  `json:"items"`
}

type item struct {
	ID    string `json:"id"`
	Count int    `json:"count"`
}

func pick(r *rand.Rand, words string) string {
	all := strings.Fields(words)
	return all[r.IntN(len(all))]
}

func newWorld(r *rand.Rand, size int) (*world, *int) {
	w := &world{Flags: map[string]bool{}}
	for id := range size / 215 {
		e := entity{
			ID: id, Kind: pick(r, "slime bat chest merchant skeleton"), HP: r.IntN(100), Alive: r.IntN(9) > 0,
			X: float64(r.IntN(25600)) / 100, Y: float64(r.IntN(25600)) / 100, Items: []item{},
		}
		for range r.IntN(4) {
			e.Items = append(e.Items, item{pick(r, "potion sword key coin arrow shield"), r.IntN(20)})
		}
		w.Entities = append(w.Entities, e)
	}
	for tile := 0; len(w.Tiles) < size/5; w.Tiles = append(w.Tiles, tile) {
		if r.IntN(4) == 0 {
			tile = r.IntN(12)
		}
	}
	for i := range size / 1000 {
		w.Flags[fmt.Sprint("quest_", i)] = r.IntN(2) == 0
	}
	return w, &w.Tick
}

type idle struct {
	Tick    int                `json:"tick"`
	Amounts map[string]float64 `json:"amounts"`
	Rates   map[string]float64 `json:"rates"`
}

func newIdle(r *rand.Rand, size int) (*idle, *int) {
	s := &idle{Amounts: map[string]float64{}, Rates: map[string]float64{}}
	for i := range size / 75 {
		name := fmt.Sprint(pick(r, "wood stone catnip science faith"), "_mill_", i)
		s.Amounts[name], s.Rates[name] = r.Float64()*1e9, r.Float64()
	}
	return s, &s.Tick
}

type dialogue struct {
	Tick  int    `json:"tick"`
	Lines []line `json:"lines"`
}

type line struct {
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
	Seen    bool   `json:"seen"`
}

const vocabulary = `勇者 は が を 城へ 村の 森で 向かった。 見つけた。 ありがとう 魔法の 剣 盾 宝箱 昨夜 静かに 王様 約束 しかし、
	Привет, путник! дорога ведёт к старой башне осторожно žluťoučký kůň příběh déjà forêt château größer Schlüssel
	용사여 마을 고맙습니다 你好， 我们 必须 离开 这里。 🐉 🗡️ ✨ the old gate is shut`

func newDialogue(r *rand.Rand, size int) (*dialogue, *int) {
	d := new(dialogue)
	for range size / 150 {
		words := make([]string, 6+r.IntN(13))
		for i := range words {
			words[i] = pick(r, vocabulary)
		}
		d.Lines = append(d.Lines, line{pick(r, "勇者 Марья Zoë 王様"), strings.Join(words, " "), r.IntN(2) == 0})
	}
	return d, &d.Tick
}

// The last two shapes are the worst known for savekit, and no target covers them.

type tree struct {
	Tick int   `json:"tick"`
	Root *node `json:"root"`
}

type node struct {
	Name     string
	X, Y     float32
	Children []*node
}

func newTree(r *rand.Rand, size int) (*tree, *int) {
	t := &tree{Root: grow(r, size/55)}
	return t, &t.Tick
}

func grow(r *rand.Rand, nodes int) *node {
	n := &node{Name: pick(r, "room door lamp wall"), X: r.Float32(), Y: float32(r.IntN(99))}
	for nodes > 1 {
		share := 1 + r.IntN(nodes-1)/2
		n.Children, nodes = append(n.Children, grow(r, share)), nodes-share
	}
	return n
}

type blob struct {
	Tick  int    `json:"tick"`
	Bytes []byte `json:"bytes"`
}

func newBlob(r *rand.Rand, size int) (*blob, *int) {
	b := &blob{Bytes: make([]byte, size*3/4)}
	for i := range b.Bytes {
		b.Bytes[i] = byte(r.IntN(16))
	}
	return b, &b.Tick
}
