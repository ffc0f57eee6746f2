package main

import (
	"bytes"
	"image/png"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
)

type menu struct {
	heading string
	items   []item
	at      int
}

type item struct {
	label  string
	choose func()

	// Only a slot has these.
	detail  string
	picture *ebiten.Image
}

func button(label string, choose func()) item { return item{label: label, choose: choose} }

func (g *Game) show(heading string, items ...item) {
	g.menu, g.drawn = &menu{heading: heading, items: items}, false
}

func (g *Game) showMain() {
	var items []item
	newGame := g.newGame
	if g.started {
		items = append(items, button("Resume", g.play), button("Save game", g.showSave))
	}
	if len(g.listSaves()) > 0 {
		if !g.started {
			items = append(items, button("Continue", g.continueGame))
		}
		items = append(items, button("Load game", g.showLoad))
		newGame = func() {
			g.show("A new game takes the place of the autosave.", button("Cancel", g.showMain), button("Start over", g.newGame))
		}
	}
	items = append(items, button("New game", newGame), button("Settings", func() { g.showSettings(0) }))
	if runtime.GOOS != "js" {
		items = append(items, button("Quit", g.quit))
	}
	g.show("", items...)
}

func (g *Game) showLoad() {
	var items []item
	for _, save := range g.listSaves() {
		items = append(items, card(save, g.load))
	}
	g.show("Load game", append(items, button("Back", g.showMain))...)
}

func (g *Game) showSave() {
	var items []item
	saves := g.listSaves()
	for _, slot := range []string{"Slot 1", "Slot 2", "Slot 3"} {
		shown := savedGame{slot: slot, detail: "Empty"}
		for _, save := range saves {
			if save.slot == slot {
				shown = save
			}
		}
		items = append(items, card(shown, g.save))
	}
	g.show("Save game", append(items, button("Back", g.showMain))...)
}

// A savedGame is what the menus show of a slot.
type savedGame struct {
	slot, detail string
	thumbnail    []byte
}

func card(save savedGame, choose func(slot string)) item {
	card := item{label: save.slot, detail: save.detail, choose: func() { choose(save.slot) }}
	if picture, err := png.Decode(bytes.NewReader(save.thumbnail)); err == nil {
		card.picture = ebiten.NewImageFromImage(picture)
	}
	return card
}

func (g *Game) showSettings(at int) {
	s := &g.settings
	changed := func() { g.saveSettings(); g.showSettings(g.menu.at) }
	g.show("Settings",
		button("Helmet: "+helmets[s.Helmet%uint(len(helmets))], func() { s.Helmet++; changed() }),
		button("Hints: "+map[bool]string{true: "on", false: "off"}[s.Hints], func() { s.Hints = !s.Hints; changed() }),
		button("Back", g.showMain))
	g.menu.at = at
}
