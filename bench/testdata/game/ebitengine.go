package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
)

type game struct{ sprite *ebiten.Image }

func (game) Update() error               { ebiten.SetWindowTitle(update()); return nil }
func (g game) Draw(screen *ebiten.Image) { screen.DrawImage(g.sprite, nil) }
func (game) Layout(w, h int) (int, int)  { return w, h }

func main() { log.Fatal(ebiten.RunGame(game{ebiten.NewImage(16, 16)})) }
