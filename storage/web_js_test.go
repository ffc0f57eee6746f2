//go:build js && wasm

package storage_test

import (
	"strings"
	"syscall/js"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/browser"
	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func eval(script string) js.Value { return js.Global().Call("eval", script) }

// redefine replaces a property for the length of a test.
func redefine(t *testing.T, object, name, descriptor string) {
	owner := eval(object)
	was := js.Global().Get("Object").Call("getOwnPropertyDescriptor", owner, name)
	define := func(d js.Value) { js.Global().Get("Object").Call("defineProperty", owner, name, d) }
	define(eval("({configurable: true, " + descriptor + "})"))
	t.Cleanup(func() { define(was) })
}

func TestKeysCarryTheNamespaceAndApplication(t *testing.T) {
	is := is.New(t)
	s := testkit.Platform(t)
	is.NoErr(s.Save("k", "text"))
	is.Equal(eval(`localStorage.getItem("savekit:test:k")`).String(), "text")
	allFail(t, storage.InDirectory("saves"), storage.ErrUnavailable)
}

func TestCaseLocalStorageIsBlockedOrAbsent(t *testing.T) {
	for _, getter := range []string{
		`throw new DOMException("denied", "SecurityError")`, `throw "text"`, `throw 1n`, `throw null`,
		`throw Object.create(null)`, `return null`, `return {}`, `return 1n`, `return new Proxy({}, {get() { throw Symbol() }})`,
	} {
		t.Run(getter, func(t *testing.T) {
			redefine(t, "globalThis", "localStorage", "get() {"+getter+"}")
			allFail(t, storage.New("cave"), storage.ErrUnavailable, "localStorage")
		})
	}
}

func TestABrokenStoreIsNotAnEmptyOne(t *testing.T) {
	s := testkit.Platform(t)
	redefine(t, "Storage.prototype", "length", `get() { throw new Error("broken") }`)
	redefine(t, "Storage.prototype", "getItem", `value() { throw "broken" }`)
	testkit.Fails(t, testkit.Err(s.Keys()), storage.ErrRead, "broken")
	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrRead, "broken")
}

func TestALoneSurrogateIsDamage(t *testing.T) {
	s := testkit.Platform(t)
	eval(`localStorage.setItem("savekit:test:k", "a\ud800")`)
	_, _, err := s.Load("k")
	testkit.Fails(t, err, storage.ErrDamaged)
}

func TestTextLargerThanTheSharedArrayComesBack(t *testing.T) {
	is := is.New(t)
	s := testkit.Platform(t)
	for _, text := range []string{"\uFEFF" + strings.Repeat("勇", 1<<20), "x" + strings.Repeat("🐉", 1<<19)} {
		is.NoErr(s.Save("k", text))
		is.True(testkit.Contents(t, s)["k"] == text)
	}
}

func TestWaitingIsRefusedInsideACallback(t *testing.T) {
	is := is.New(t)
	is.True(browser.CanWait())
	callback := js.FuncOf(func(js.Value, []js.Value) any {
		answer := make(chan bool)
		go func() { answer <- browser.CanWait() }()
		return browser.CanWait() || <-answer
	})
	defer callback.Release()
	is.True(!callback.Invoke().Bool())
}

func TestAFullOriginIsQuotaAndStillReadable(t *testing.T) {
	is := is.New(t)
	s := testkit.Platform(t)
	is.NoErr(s.Save("k", "old"))
	testkit.Fails(t, s.Save("k", strings.Repeat("x", 6<<20)), storage.ErrQuota)
	is.Equal(testkit.Contents(t, s), map[string]string{"k": "old"})
}

func TestAnotherWebStorageKeepsTheContract(t *testing.T) {
	storagetest.Run(t, func(*testing.T) *storage.Storage {
		eval(`sessionStorage.clear()`)
		return storage.OnWebStorage(eval(`sessionStorage`), "test")
	})
	allFail(t, storage.OnWebStorage(js.Null(), "test"), storage.ErrUnavailable)
}
