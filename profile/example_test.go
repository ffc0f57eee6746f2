package profile_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strconv"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

func Example() {
	type State struct{ Level int }
	state := State{Level: 3}
	saves, err := profile.New(profile.Config[State]{
		Key:         "cave",
		Version:     1,
		Serialize:   func() (State, error) { return state, nil },
		Deserialize: func(s State) error { state = s; return nil },
		Summary:     func() map[string]string { return map[string]string{"level": strconv.Itoa(state.Level)} },
		Storage:     storage.InMemory(), // A game would leave this out.
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := saves.Write("Before the dragon"); err != nil {
		fmt.Println("not saved:", err)
	}

	state = State{}
	loaded, err := saves.ReadLatest()
	fmt.Println(loaded.Slot, loaded.Info.Summary, state, err)
	// Output: Before the dragon map[level:3] {3} <nil>
}

func ExampleProfile_Import() {
	saves, err := profile.New(profile.Config[[]string]{
		Key:         "cave",
		Version:     2,
		Serialize:   func() ([]string, error) { return nil, nil },
		Deserialize: func(party []string) error { fmt.Println(party); return nil },
		Migrate: func(data json.RawMessage, _ int) ([]string, error) {
			party := make([]string, 1) // Version 1 had a single hero.
			return party, json.Unmarshal(data, &party[0])
		},
		Storage: storage.InMemory(),
	})
	if err == nil {
		err = saves.Import("", `{"version": 1, "timestamp": 0, "data": "Wren"}`)
	}
	if err == nil {
		_, err = saves.Read("") // The slot is guarded until then.
	}
	if err != nil {
		fmt.Println("not imported:", err)
	}
	// Output: [Wren]
}
