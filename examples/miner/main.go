// Miner is a small Ebitengine game that saves with savekit, on a desktop and in
// a browser. All of its save code is in save.go.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// Game is an ebiten.Game.
type Game struct {
	mine     Mine
	settings Settings
	saving

	started bool   // The player has begun or loaded a game.
	menu    *menu  // Nil during play.
	notice  string // Shown until the next key.
	drawn   bool   // The screen is up to date.

	running context.Context // Ends when the player quits, or on a signal.
	stop    func()
}

func main() {
	g := &Game{mine: newMine(), settings: defaultSettings()}
	g.running, g.stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if err := g.openSaves(); err != nil {
		log.Fatal(err)
	}
	g.showMain()

	ebiten.SetWindowSize(screenWidth*3/2, screenHeight*3/2)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetScreenClearedEveryFrame(false)
	if err := errors.Join(ebiten.RunGame(g), g.closeSaves()); err != nil {
		log.Fatal(err)
	}
}

func (g *Game) Update() error {
	if ebiten.IsWindowBeingClosed() {
		g.quit()
	}
	if g.running.Err() != nil {
		return ebiten.Termination
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		g.say("")
		g.press(key)
	}
	g.hearSaves()
	return nil
}

var directions = map[ebiten.Key]struct{ x, y int }{
	ebiten.KeyArrowLeft: {-1, 0}, ebiten.KeyArrowRight: {1, 0}, ebiten.KeyArrowUp: {0, -1}, ebiten.KeyArrowDown: {0, 1},
	ebiten.KeyA: {-1, 0}, ebiten.KeyD: {1, 0}, ebiten.KeyW: {0, -1}, ebiten.KeyS: {0, 1},
}

func (g *Game) press(key ebiten.Key) {
	switch step, m := directions[key], g.menu; {
	case key == ebiten.KeyEscape:
		g.showMain()
	case m == nil:
		if g.mine.dig(step.x, step.y) {
			g.autosave()
		}
	case key == ebiten.KeyEnter || key == ebiten.KeySpace:
		m.items[m.at].choose()
	default:
		m.at = (m.at + step.y + len(m.items)) % len(m.items)
	}
}

func (g *Game) play() { g.started, g.menu = true, nil }

func (g *Game) say(notice string) { g.notice, g.drawn = notice, false }
