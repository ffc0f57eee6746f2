package main

import (
	"log"

	"github.com/savekit/savekit/profile"
)

// save makes the calls of a game with autosaves, a load menu, backups and export.
func save() {
	saves, err := profile.New(profile.Config[State]{
		Key: "game", Version: 1,
		Serialize:   func() (State, error) { return state, nil },
		Deserialize: func(s State) error { state = s; return nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Println(saves.ReadLatest())
	log.Println(saves.Read("a"))
	log.Println(saves.List())
	log.Println(saves.Backups("a"))
	log.Println(saves.Export("a"))
	log.Println(saves.Delete("a"))
	log.Println(saves.Write("a"), saves.WriteDeferred("a"), saves.Replace("a"))
	log.Println(saves.Import("a", state.Hero), saves.Restore("a", state.Hero), saves.Close())
}
