//go:build js && wasm

package storage

import (
	"errors"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"github.com/savekit/savekit/internal/browser"
)

// mu guards the database and every journal. It is never held while waiting for
// the browser, or while a watcher is called.
var mu sync.Mutex

// db is the page's connection to IndexedDB.
var db database

// A database has one table, which all the games of an origin share. Its
// version must never rise, because an upgrade waits for every other tab.
type database struct {
	connection js.Value
	queued     []func(error) // Transactions that wait for the connection.
	waiting    []func()      // Wakes the goroutines in await.
	backlog    int           // Characters that are being read or written.
	silent     bool          // A wait has timed out, and nothing has answered since.
}

const databaseName, tableName = "savekit", "records"

// whenAnswered returns an event handler that runs fn once, with mu held.
func whenAnswered(fn func(event js.Value)) js.Value {
	return browser.Once(func(event js.Value) {
		mu.Lock()
		defer mu.Unlock()
		fn(event)
		for _, wake := range db.waiting {
			wake()
		}
		db.waiting, db.silent = nil, false
	})
}

// transact passes a new transaction to fill, at once if the database is open,
// and later calls done with its outcome. Transactions run in order. One that
// fails is tried once more on a new connection, because browsers drop them.
func (d *database) transact(fill func(*transaction), done func(error)) {
	d.try(fill, func(err error) {
		if err == nil || errors.Is(err, ErrQuota) {
			done(err)
			return
		}
		_, _ = browser.Method(d.connection, "close")
		d.connection = js.Undefined()
		d.try(fill, done)
	})
}

func (d *database) try(fill func(*transaction), done func(error)) {
	start := func(err error) {
		if err == nil {
			err = d.begin(fill, done)
		}
		if err != nil {
			done(err)
		}
	}
	if d.connection.Truthy() {
		start(nil)
		return
	}
	d.queued = append(d.queued, start)
	if len(d.queued) == 1 {
		d.connect()
	}
}

func (d *database) connect() {
	finish := func(err error) {
		queued := d.queued
		d.queued = nil
		for _, start := range queued {
			start(err)
		}
	}
	factory := browser.Global("indexedDB")
	request, err := browser.Method(factory, "open", databaseName)
	if err != nil || !browser.Is(request, js.TypeObject) {
		finish(errors.New("there is no IndexedDB here"))
		return
	}
	request.Set("onupgradeneeded", whenAnswered(func(js.Value) {
		_, _ = browser.Method(request.Get("result"), "createObjectStore", tableName)
	}))
	answered := whenAnswered(func(js.Value) {
		connection, _ := browser.Get(request, "result")
		if !connection.Truthy() {
			finish(failureOf(request))
			return
		}
		if connection.Get("objectStoreNames").Length() == 0 {
			// A program exited while it was creating the database.
			connection.Call("close")
			_, _ = browser.Method(factory, "deleteDatabase", databaseName)
			d.connect()
			return
		}
		connection.Set("onversionchange", connection.Get("close").Call("bind", connection))
		d.connection = connection
		listenToOtherTabs()
		finish(nil)
	})
	request.Set("onsuccess", answered)
	request.Set("onerror", answered)
}

func (d *database) begin(fill func(*transaction), done func(error)) error {
	tx, err := browser.Method(d.connection, "transaction", tableName, "readwrite", strict)
	if err != nil {
		return err
	}
	t := &transaction{tx: tx}
	t.table, t.err = browser.Method(tx, "objectStore", tableName)
	finished := whenAnswered(func(event js.Value) {
		d.backlog -= t.size
		if t.err == nil && event.Get("type").String() == "abort" {
			t.err = failureOf(tx)
		}
		done(t.err)
	})
	tx.Set("oncomplete", finished)
	tx.Set("onabort", finished)
	fill(t)
	return nil
}

var strict = js.ValueOf(map[string]any{"durability": "strict"})

func failureOf(source js.Value) error {
	cause, _ := browser.Get(source, "error")
	if !cause.Truthy() {
		return errors.New("IndexedDB gave up")
	}
	return fmt.Errorf("IndexedDB: %w", classify(browser.Thrown{Value: cause}))
}

// A transaction aborts at the first request that throws.
type transaction struct {
	tx, table js.Value
	size      int
	err       error
}

func (t *transaction) request(method string, args ...any) (request js.Value) {
	if t.err == nil {
		if request, t.err = browser.Method(t.table, method, args...); t.err != nil {
			t.err = classify(t.err)
			_, _ = browser.Method(t.tx, "abort")
		}
	}
	return request
}

// listKeys passes fn the keys that start with prefix. fn may make more requests.
func (t *transaction) listKeys(prefix string, fn func(keys []string)) {
	if request := t.request("getAllKeys", startingWith(prefix)); t.err == nil {
		request.Set("onsuccess", whenAnswered(func(js.Value) { fn(stringsOf(request.Get("result"))) }))
	}
}

// carries notes that the transaction moves some characters, which takes time.
func (t *transaction) carries(size int) {
	t.size += size
	db.backlog += size
}

func startingWith(prefix string) js.Value {
	keys, _ := browser.Method(browser.Global("IDBKeyRange"), "bound", prefix, prefix+"\x7f")
	return keys
}

// await waits until done says so, if waiting is safe here. It gives up when the
// database has been silent for patience, plus a second for each million
// characters under way. The caller holds mu.
func (d *database) await(patience time.Duration, done func() bool) {
	for !done() && !d.silent && browser.CanWait() {
		// A mutex, unlike a channel, may be released from outside a synctest bubble.
		var gate sync.Mutex
		gate.Lock()
		woken := false
		wake := func() {
			if !woken {
				woken = true
				gate.Unlock()
			}
		}
		d.waiting = append(d.waiting, wake)
		browser.After(patience+time.Duration(d.backlog)*time.Microsecond, func() {
			mu.Lock()
			defer mu.Unlock()
			d.silent = d.silent || !woken
			wake()
		})
		mu.Unlock()
		gate.Lock()
		mu.Lock()
	}
}
