package profile_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/storage"
)

func TestAGeneratedTypeReadsBackEqualOrIsRefused(t *testing.T) {
	tried, saved := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		for n := range uint64(4) {
			g := generator{rand.New(rand.NewPCG(seed, n))}
			typ := g.structType(2)
			if g.IntN(4) == 0 {
				typ = g.anyType(3)
			}
			for range 3 {
				if tried++; readsBack(t, typ, g.Uint64(), g.IntN(2) == 0) {
					saved++
				}
			}
		}
	})
	if t.Logf("%d of %d states were saved", saved, tried); saved < tried/3 {
		t.Error("too few to show much")
	}
}

// readsBack holds a state of a type to the property, and reports whether it was saved.
func readsBack(t *rapid.T, typ reflect.Type, seed uint64, hasDefaults bool) bool {
	build := func(seed uint64) any { return generator{rand.New(rand.NewPCG(seed, 0))}.value(typ, 5).Interface() }
	want, game := build(seed), build(seed)
	c := profile.Config[any]{Key: "cave", Version: 1, Storage: storage.InMemory(), State: &game, NoBackups: true}
	c.OnError = func(string, error) {} // A refusal is returned as well.
	if hasDefaults {
		c.Defaults = func() any { return build(seed + 1) }
	}
	p, err := profile.NewOf(typ, c)
	if err != nil {
		return false
	}
	now, later := p.Write("now"), p.WriteDeferred("later")
	if !reflect.DeepEqual(game, want) && now == nil {
		t.Fatalf("%v\nthe writes changed %#v\nto %#v", typ, want, game)
	}
	wipe(reflect.ValueOf(game))
	if now != nil || later != nil {
		if !errors.Is(now, profile.ErrSerialize) || !errors.Is(later, profile.ErrSerialize) || survivesEncodingJSON(want) {
			t.Fatalf("%v\n%#v\nWrite: %v\nWriteDeferred: %v", typ, want, now, later)
		}
		return false
	}
	for _, slot := range []string{"now", "later"} {
		if loaded, err := p.Read(slot); err != nil || loaded.Dropped != nil || !reflect.DeepEqual(game, want) {
			t.Fatalf("%v\n%s: %v, dropping %q\nwrote %#v\nread  %#v", typ, slot, err, loaded.Dropped, want, game)
		}
	}
	return true
}

// survivesEncodingJSON reports whether there was no need to refuse a state.
func survivesEncodingJSON(state any) bool {
	v := reflect.ValueOf(state)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return false // A whole state that is nil is a mistake.
	}
	back := reflect.New(v.Type())
	text, err := json.Marshal(state)
	return err == nil && json.Unmarshal(text, back.Interface()) == nil && reflect.DeepEqual(back.Elem().Interface(), state)
}
