// Command twin is the demo game's other half: one program, with no build tags,
// that keeps the same saves in files on a desktop and in localStorage in a
// browser. A code from either one imports into the other, or into the demo.
//
//	twin              continue, dig up a gem and save
//	twin new NAME     start over
//	twin list         list the saves
//	twin export       print the latest save's code
//	twin import CODE  import a code, and show it
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/savekit/savekit/profile"
)

// State has the shape of the demo's, in web/demo/game.js.
type State struct {
	Hero  string `json:"hero"`
	Seed  int64  `json:"seed"`
	Depth int    `json:"depth"`
	Place int    `json:"place"`
	Oil   int    `json:"oil"`
	Gems  int    `json:"gems"`
	Taken []int  `json:"taken"`
}

func newGame(hero string) State {
	const entrance, fullOil = 71, 30
	return State{Hero: hero, Seed: 7, Depth: 1, Place: entrance, Oil: fullOil, Taken: []int{}}
}

func main() {
	command, argument := "dig", ""
	if len(os.Args) > 1 {
		command, argument = os.Args[1], strings.Join(os.Args[2:], " ")
	}
	if err := run(command, argument); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(command, argument string) error {
	state := newGame("Wren")
	saves, err := profile.New(profile.Config[State]{
		Key:         "lantern",
		Version:     1,
		Serialize:   func() (State, error) { return state, nil },
		Deserialize: func(s State) error { state = s; return nil },
		Summary: func() map[string]string {
			return map[string]string{"hero": state.Hero, "depth": strconv.Itoa(state.Depth), "gems": strconv.Itoa(state.Gems)}
		},
	})
	if err != nil {
		return err
	}

	switch command {
	case "dig":
		if _, err = resume(saves); err == nil || errors.Is(err, profile.ErrNotFound) {
			state.Gems++
			err = saves.Write("auto")
		}
	case "new":
		state = newGame(argument)
		err = saves.Replace("auto")
	case "import":
		if err = saves.Import("imported", argument); err == nil {
			_, err = resume(saves)
		}
	case "export":
		return export(saves)
	case "list":
		return list(saves)
	default:
		err = errors.New("usage: twin [new NAME | list | export | import CODE]")
	}
	if err == nil {
		fmt.Printf("%q, depth %d, gems %d\n", state.Hero, state.Depth, state.Gems)
	}
	return err
}

func resume(saves *profile.Profile[State]) (slot string, err error) {
	loaded, err := saves.ReadLatest()
	if loaded.Recovered {
		fmt.Fprintln(os.Stderr, "The save was damaged, so a backup was loaded.")
	}
	for _, name := range loaded.Skipped {
		fmt.Fprintf(os.Stderr, "The save %q is damaged, and was passed over.\n", name)
	}
	return loaded.Slot, err
}

func export(saves *profile.Profile[State]) error {
	slot, err := resume(saves)
	if err != nil {
		return err
	}
	code, err := saves.Export(slot)
	fmt.Println(code)
	return err
}

func list(saves *profile.Profile[State]) error {
	slots, err := saves.List()
	for _, slot := range slots {
		if slot.Err != nil {
			fmt.Printf("%q: %v\n", slot.Name, slot.Err)
		} else {
			fmt.Printf("%q: %q, gems %s\n", slot.Name, slot.Summary["hero"], slot.Summary["gems"])
		}
	}
	return err
}
