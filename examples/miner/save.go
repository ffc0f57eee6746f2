package main

import (
	"errors"
	"log"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

const auto = "Autosave"

type saving struct {
	saves   *profile.Profile[Mine]
	options *profile.Profile[Settings]
	news    chan func() // From savekit's goroutines, for Update to run.
}

// openSaves fails only for a mistake in the program, never for bad storage.
func (g *Game) openSaves() (err error) {
	g.news = make(chan func())
	later := func(tell func()) { go func() { g.news <- tell }() }
	g.saves, err = profile.New(profile.Config[Mine]{
		Key: "miner", Version: 1, State: &g.mine, Defaults: newMine,
		Summary:   func() map[string]string { return map[string]string{"progress": g.mine.progress()} },
		Thumbnail: g.thumbnail,
		OnError:   func(name string, err error) { later(func() { g.saveFailed(name, err) }) },
		OnChange:  func(string) { later(func() { g.say("The game was saved in another tab.") }) },
	})
	if err != nil {
		return err
	}
	// Settings have a key of their own, so that Continue never takes them for a game.
	g.options, err = profile.New(profile.Config[Settings]{Key: "miner-settings", Version: 1, State: &g.settings, Defaults: defaultSettings})
	if err != nil {
		return err
	}
	if _, err := g.options.Read(""); err != nil && !errors.Is(err, profile.ErrNotFound) {
		g.say("Could not load the settings. " + explain(err))
	}
	return nil
}

// hearSaves runs on every frame.
func (g *Game) hearSaves() {
	select {
	case tell := <-g.news:
		tell()
	default:
	}
}

// autosave runs on every move. It copies the state, and a failure goes to OnError.
func (g *Game) autosave() { _ = g.saves.WriteDeferred(auto) }

func (g *Game) save(name string) { g.saved(name, g.saves.Write(name)) }

func (g *Game) newGame() {
	g.mine = newMine()
	g.saved(auto, g.saves.Replace(auto)) // The old game stays as a backup.
}

func (g *Game) saved(name string, err error) {
	g.play()
	if err != nil {
		g.saveFailed(name, err)
	} else if name != auto {
		g.say("Saved.")
	}
}

func (g *Game) saveFailed(name string, err error) {
	if !errors.Is(err, slot.ErrGuarded) {
		g.say(explain(err))
		return
	}
	g.show(name+" holds a game that is not this one, so nothing was saved.",
		button("Load that game", func() { g.load(name) }),
		button("Save this game over it", func() { g.saved(name, g.saves.Replace(name)) }))
}

func (g *Game) continueGame() { g.loaded(g.saves.ReadLatest()) }

func (g *Game) load(name string) { g.loaded(g.saves.Read(name)) }

func (g *Game) loaded(save profile.Loaded, err error) {
	if err != nil { // The state is as it was, and the slot refuses writes.
		g.say("Could not load. " + explain(err))
		return
	}
	g.play()
	switch {
	case save.Ahead != "":
		g.show("This save is behind the one that you last made here. A cloud sync may have replaced it.",
			button("Go back to my last save", func() { g.restore(save.Slot, save.Ahead) }),
			button("Play this one", g.play))
	case save.Recovered:
		g.say("Your save was damaged, so its backup was loaded.")
	case len(save.Skipped) > 0:
		g.say(save.Skipped[0] + " is damaged, so " + save.Slot + " was loaded.")
	}
}

func (g *Game) restore(name, backup string) {
	if err := g.saves.Restore(name, backup); err != nil {
		g.say(explain(err))
		return
	}
	g.load(name)
}

func (g *Game) listSaves() (list []savedGame) {
	saves, err := g.saves.List()
	if err != nil { // It still lists what it can.
		g.say(explain(err))
	}
	for _, save := range saves {
		detail := save.Summary["progress"] + "\n" + save.Timestamp.Local().Format("2 Jan 2006, 15:04")
		if save.Err != nil {
			detail = "Damaged or too new"
		}
		list = append(list, savedGame{save.Name, detail, save.Thumbnail})
	}
	return list
}

// saveSettings uses Replace, since the player's last choice wins over another window's.
func (g *Game) saveSettings() {
	if err := g.options.Replace(""); err != nil {
		g.say(explain(err))
	}
}

// quit keeps the window open if the last moves cannot be saved.
func (g *Game) quit() {
	if err := g.saves.Flush(); err != nil {
		g.show("Your last moves are not saved. "+explain(err), button("Try again", g.quit), button("Quit anyway", g.stop))
		return
	}
	g.stop()
}

// closeSaves stores what is pending, however the game ended. A closing tab does that by itself.
func (g *Game) closeSaves() error { return g.saves.Close() }

func explain(err error) string {
	log.Print(err) // The full text names the slot and the cause.
	switch {
	case errors.Is(err, storage.ErrUnavailable):
		return "Saving is blocked here, so your progress will not be kept."
	case errors.Is(err, profile.ErrTemporary):
		return "This browser will forget your saves when it closes."
	case errors.Is(err, storage.ErrQuota):
		return "Storage is full. Free some space to go on saving."
	case errors.Is(err, slot.ErrGuarded):
		return "The slot holds another game."
	case errors.Is(err, profile.ErrVersionUnsupported):
		return "The save is from a newer Miner. Please update."
	case errors.Is(err, profile.ErrCorrupt), errors.Is(err, profile.ErrParse):
		return "The save is damaged."
	default:
		return "The disk or browser reported a problem. Please try again."
	}
}
