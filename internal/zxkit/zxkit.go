// Package zxkit finds the saves that a game left in a browser while it used
// the library zx-kit. Package format reads them.
package zxkit

import "github.com/savekit/savekit/internal/host"

// Saves returns a game's entries by slot name.
func Saves(store host.Features, game string) (map[string][]byte, error) {
	if store.Foreign == nil {
		return nil, nil
	}
	saves, err := store.Foreign("zxkit:" + game + ":")
	delete(saves, "hiscore") // That is its table of high scores.

	// zx-kit has a slot "" besides "default". In savekit they are one.
	if unnamed, found := saves[""]; found {
		name := "default"
		for saves[name] != nil {
			name += " (unnamed)"
		}
		saves[name] = unnamed
		delete(saves, "")
	}
	return saves, err
}
