// Command twin is the demo game's other half: one program, with no build tags,
// that keeps the same saves in files on a desktop and in a browser's
// storage. A code from either one imports into the other, or into the demo.
//
//	twin                continue, dig up a gem and save
//	twin continue       show the save that Continue loads
//	twin new NAME       start over
//	twin list           list the saves
//	twin picture SLOT   write a save's thumbnail to standard output
//	twin export [SLOT]  print one save's code, or one code for them all
//	twin import         import a code from standard input, and continue
package main

import (
	"errors"
	"fmt"
	"io"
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
		Key:     "lantern",
		Version: 1,
		State:   &state,
		Summary: func() map[string]string {
			return map[string]string{"hero": state.Hero, "depth": strconv.Itoa(state.Depth), "gems": strconv.Itoa(state.Gems)}
		},
	})
	if err != nil {
		return err
	}

	slot := "auto"
	switch command {
	case "dig":
		_, err = resume(saves)
		if err == nil || errors.Is(err, profile.ErrNotFound) {
			state.Gems++
			err = saves.Write(slot)
		}
	case "continue":
		slot, err = resume(saves)
	case "new":
		state = newGame(argument)
		err = saves.Replace(slot)
	case "import":
		if err = importCode(saves); err == nil {
			slot, err = resume(saves)
		}
	case "export":
		return export(saves, argument)
	case "list":
		return list(saves)
	case "picture":
		return picture(saves, argument)
	default:
		err = errors.New("usage: twin [continue | new NAME | list | picture SLOT | export [SLOT] | import]")
	}
	if err = errors.Join(err, saves.Close()); err == nil {
		fmt.Printf("%s: %s, depth %d, gems %d\n", slot, state.Hero, state.Depth, state.Gems)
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

// A code with thumbnails can be too long for a command line.
func importCode(saves *profile.Profile[State]) error {
	code, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return saves.ImportAll(string(code))
}

func export(saves *profile.Profile[State], slot string) (err error) {
	var code string
	if slot == "" {
		code, err = saves.ExportAll()
	} else {
		code, err = saves.Export(slot)
	}
	if err == nil {
		fmt.Println(code)
	}
	return err
}

func list(saves *profile.Profile[State]) error {
	slots, err := saves.List()
	for _, slot := range slots {
		if slot.Err != nil {
			fmt.Printf("%s: %v\n", slot.Name, slot.Err)
		} else {
			fmt.Printf("%s: %s, depth %s, gems %s\n", slot.Name, slot.Summary["hero"], slot.Summary["depth"], slot.Summary["gems"])
		}
	}
	return err
}

func picture(saves *profile.Profile[State], name string) error {
	slots, err := saves.List()
	for _, slot := range slots {
		if slot.Name == name && slot.Thumbnail != nil {
			_, err = os.Stdout.Write(slot.Thumbnail)
			return err
		}
	}
	return errors.Join(err, fmt.Errorf("no save named %q has a thumbnail", name))
}
