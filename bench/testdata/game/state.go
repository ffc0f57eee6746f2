// This game is only built, to be weighed: see download.js. It takes this file,
// canvas.go or ebitengine.go, and saved.go or unsaved.go.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"reflect"
	"sort"
	"time"
)

type State struct {
	Hero   string
	Scores []float64
	Items  map[string]int
}

var state, previous State

// update returns the text to show. It uses the packages that any real game links.
func update() string {
	state.Scores = append(state.Scores, rand.Float64())
	sort.Float64s(state.Scores)
	if !reflect.DeepEqual(state, previous) {
		log.Println("changed at", time.Now())
		previous = state
		save()
	}
	return fmt.Sprintf("%s has %v", state.Hero, state.Items)
}
