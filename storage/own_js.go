//go:build js && wasm

package storage

import (
	"errors"
	"syscall/js"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/host"
)

// OnWebStorage returns a store on an object shaped like Web Storage, such as
// sessionStorage. It has the keys that [New] gives an application in
// localStorage, and nothing in IndexedDB.
func OnWebStorage(object js.Value, application string) *Storage {
	if CheckKey(application) != nil || !browser.Is(object, js.TypeObject) {
		return unavailable(errNotWebStorage)
	}
	return On(&own{area{object}, "savekit:" + application + ":"})
}

var errNotWebStorage = errors.New("OnWebStorage needs an object, and an application's name that follows the rule for keys")

// own is the Backend on a game's own area.
type own struct {
	area   area
	prefix string
}

func (o *own) Get(key string, _ int) ([]byte, bool, error) {
	return valueOf(o.area.getItem(o.prefix + key))
}

func (o *own) Set(key string, value []byte) error {
	_, err := o.area.call("setItem", o.prefix+key, browser.String(value))
	return err
}

func (o *own) Remove(key string) error {
	_, err := o.area.call("removeItem", o.prefix+key)
	return err
}

func (o *own) Keys() ([]string, error) { return o.area.keysUnder(o.prefix) }

func (*own) Lock() (func(), error) {
	webWriter.Lock()
	return webWriter.Unlock, nil
}

func (o *own) Features() host.Features { return host.Features{Scarce: true, Foreign: o.area.foreign} }
