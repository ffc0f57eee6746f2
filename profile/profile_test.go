package profile_test

import (
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/profile"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// The tests without a build tag run on real files natively, and on real
// localStorage in Chrome.

type (
	state  = testkit.State
	config = profile.Config[state]
)

var (
	start       = testkit.Start
	fails       = testkit.Fails
	errInjected = errors.New("injected")
)

func errOf[T any](_ T, err error) error { return err }

func setUp(t *testing.T) (*is.I, *storage.Storage) { return is.New(t), testkit.Platform(t) }

func key(name string) string { return "cave." + name + ".save" }

func put(t *testing.T, store *storage.Storage, name, text string) {
	is.New(t).NoErr(store.SaveBytes(key(name), []byte(text)))
}

func get(t *testing.T, store *storage.Storage, name string) string {
	return testkit.Contents(t, store)[key(name)]
}

// saveKeys returns the keys that a sync tool would carry.
func saveKeys(t *testing.T, store *storage.Storage) []string {
	keys, err := store.Keys()
	is.New(t).NoErr(err)
	return slices.DeleteFunc(keys, func(key string) bool { return !strings.HasSuffix(key, ".save") })
}

// copyOf returns the key of the copy that holds some text.
func copyOf(t *testing.T, store *storage.Storage, text string) string {
	t.Helper()
	for key, value := range testkit.Copies(t, store) {
		if value == text {
			return key
		}
	}
	t.Fatalf("no copy holds %.200q", text)
	return ""
}

func dropCopies(t *testing.T, store *storage.Storage) {
	for key := range testkit.Copies(t, store) {
		is.New(t).NoErr(testkit.History(store).Remove(key))
	}
}

// kept returns the level in each of a slot's kept copies; -1 if it is damaged.
func kept(t *testing.T, g *testkit.Game, name string) (levels []int) {
	backups, err := g.Backups(name)
	is.New(t).NoErr(err)
	for i, level := range g.BackedUp(name) {
		if backups[i].Kept {
			levels = append(levels, level)
		}
	}
	return levels
}

func version(v int) testkit.Option   { return func(c *config) { c.Version = v } }
func secret(s string) testkit.Option { return func(c *config) { c.Secret = s } }
func noBackups(c *config)            { c.NoBackups = true }

// migrating adds 100 to the level for each version.
func migrating(c *config) {
	c.Migrate = func(data json.RawMessage, from int) (s state, err error) {
		err = json.Unmarshal(data, &s)
		s.Level += 100 * (c.Version - from)
		return s, err
	}
}

func guarded(t *testing.T, err error, want slot.Guard) {
	t.Helper()
	fails(t, err, slot.ErrGuarded)
	if refusal, _ := errors.AsType[slot.GuardError](err); refusal.Guard != want {
		t.Fatalf("got the guard %v, want %v", refusal.Guard, want)
	}
}

// A breaker fails one kind of operation, on keys that contain part.
type breaker struct {
	mu   sync.Mutex
	op   storagetest.Op
	part string
	err  error
}

func (b *breaker) set(op storagetest.Op, part string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.op, b.part, b.err = op, part, err
}

func (b *breaker) mend() { b.set("", "", nil) }

func breakable(store *storage.Storage) (*storage.Storage, *breaker) {
	b := new(breaker)
	return storagetest.Faulty(store, func(op storagetest.Op, key string) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		if op == b.op && strings.Contains(key, b.part) {
			return b.err
		}
		return nil
	}), b
}

func names(t *testing.T, g *testkit.Game) (names []string) {
	list, err := g.List()
	is.New(t).NoErr(err)
	for _, info := range list {
		names = append(names, info.Name)
	}
	return names
}

func TestASaveOutlastsTheGame(t *testing.T) {
	is, store := setUp(t)
	before := time.Now().Truncate(time.Millisecond)
	start(t, store).Saves("old", 1).Saves("", 2)

	g := start(t, store)
	is.Equal(g.Loads("default", 2).Slot, "default")
	list, err := g.List()
	is.NoErr(err)
	is.Equal(names(t, g), []string{"default", "old"})
	is.Equal(list[0].Summary, map[string]string{"level": "2"})
	is.Equal(list[0].Version, 1)
	is.Equal(list[0].SizeBytes, len(get(t, store, "default")))
	is.True(!list[0].Timestamp.Before(before) && !list[0].Damaged)
}

func TestNewRefusesABadConfig(t *testing.T) {
	for word, spoil := range map[string]testkit.Option{
		"key":         func(c *config) { c.Key = "" },
		"my game":     func(c *config) { c.Key = "my game" },
		"version":     version(-1),
		"Serialize":   func(c *config) { c.Serialize = nil },
		"Deserialize": func(c *config) { c.Deserialize = nil },
	} {
		c := config{Key: "cave", Storage: storage.InMemory(), Serialize: func() (state, error) { return state{}, nil }, Deserialize: func(state) error { return nil }}
		spoil(&c)
		_, err := profile.New(c)
		is.New(t).True(err != nil && strings.Contains(err.Error(), word))
	}
}

func TestAGameRunsWithoutStorage(t *testing.T) {
	g := start(t, storage.New("no such/store"))
	for _, err := range []error{
		g.Write("a"), g.Replace("a"), errOf(g.Read("a")), errOf(g.ReadLatest()), errOf(g.Peek("a")), errOf(g.Exists("a")),
		errOf(g.Delete("a")), errOf(g.List()), errOf(g.Backups("a")), errOf(g.Export("a")), g.Restore("a", "id"),
		g.Write("a"), g.WriteDeferred("b"), g.Close(),
	} {
		fails(t, err, storage.ErrUnavailable)
	}
}

func TestExistsAndDelete(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store).Saves("a", 1, 2)
	is.NoErr(g.Replace("a"))
	for _, want := range []bool{true, false} {
		found, existsErr := g.Exists("a")
		held, deleteErr := g.Delete("a")
		is.NoErr(errors.Join(existsErr, deleteErr))
		is.True(found == want && held == want)
	}
	is.Equal(saveKeys(t, store), []string{key("a.deleted")})
	is.Equal(len(testkit.Copies(t, store)), 0)
	fails(t, errOf(g.Read("a")), profile.ErrNotFound, `"a"`)
	fails(t, errOf(g.ReadLatest()), profile.ErrNotFound)
}

func TestSlotNamesAreAnyText(t *testing.T) {
	is, store := setUp(t)
	longKey := func(c *config) { c.Key = strings.Repeat("K.", 64) }
	for _, name := range []string{
		strings.Repeat("勇", 200), strings.Repeat("A", 35), strings.Repeat("é", 15), strings.Repeat("A", 64), strings.Repeat("A", 65), "\uFEFF<b>\x00\n", "_", "__", "a.recent", "a.kept-1",
	} {
		g := start(t, store, longKey).Saves(name, 1, 2)
		is.NoErr(g.Replace(name))
		is.Equal(names(t, start(t, store, longKey)), []string{name})
		for _, k := range saveKeys(t, store) {
			is.NoErr(store.Remove(k))
		}
		g = start(t, store, longKey)
		is.Equal(names(t, g), []string{name})
		is.True(g.Loads(name, 2).Recovered)
		is.NoErr(errOf(g.Delete(name)))
	}
	g := start(t, store)
	fails(t, g.Write(strings.Repeat("x", 201)), storage.ErrInvalidKey, "200")
	fails(t, errOf(g.Read("\xFF")), storage.ErrInvalidKey)
}

func TestADamagedSlotWithALongNameCanStillBeNamed(t *testing.T) {
	is, store := setUp(t)
	name := strings.Repeat("勇", 200)
	start(t, store).Saves(name, 1, 2)
	save := saveKeys(t, store)[0]
	is.NoErr(store.Remove(save))
	is.Equal(names(t, start(t, store)), []string{name}) // from its backups
	is.NoErr(store.Save(save, ""))
	is.Equal(names(t, start(t, store)), []string{name})

	dropCopies(t, store)
	g := start(t, store)
	is.NoErr(errOf(g.Delete(names(t, g)[0])))
	is.Equal(len(names(t, g)), 0)
}

func TestListNamesASlotThatItCannotRead(t *testing.T) {
	is, store := setUp(t)
	store, b := breakable(store)
	g := start(t, store).Saves("a", 1).Saves("b", 2)
	b.set(storagetest.Get, key("b"), errInjected)
	list, err := g.List()
	fails(t, err, errInjected)
	is.True(len(list) == 2 && !list[0].Damaged && list[1].Name == "b" && errors.Is(list[1].Err, storage.ErrRead))
}

func TestAStateMayExceedTheStoresOwnLimit(t *testing.T) {
	is, store := setUp(t)
	g := start(t, store.WithMaxBytes(10))
	g.State.Note = strings.Repeat("x", 2*storage.MaxBytes)
	g.Saves("a", 1).Loads("a", 1)
	is.Equal(len(g.State.Note), 2*storage.MaxBytes)

	g.State.Note = strings.Repeat("x", 64<<20)
	fails(t, g.At(2).Write("a"), storage.ErrTooLarge, "64 MiB")
	g.Loads("a", 1)
}

func TestOnlyAScarceStoreIsCompressedAndBothReadBoth(t *testing.T) {
	is, memory := is.New(t), storage.InMemory()
	note := strings.Repeat("勇者 <goes> on ", 1000)
	for name, store := range map[string]*storage.Storage{"plain": memory, "packed": testkit.Scarce(memory)} {
		g := start(t, store, secret("s"))
		g.State.Note = note
		g.Saves(name, 1)
	}
	is.True(strings.Contains(get(t, memory, "plain"), note))
	is.True(len(get(t, memory, "packed")) < 1000 && json.Valid([]byte(get(t, memory, "packed"))))
	for name, store := range map[string]*storage.Storage{"packed": memory, "plain": testkit.Scarce(memory)} {
		g := start(t, store, secret("s"))
		g.Loads(name, 1)
		is.Equal(g.State.Note, note)
	}
}

func TestSweepEveryBackendStep(t *testing.T) {
	testkit.Sweep(t, func(t *testing.T, step func() error) (*storage.Storage, func() []*storage.Storage, func()) {
		store := storage.InMemory() // Package storage sweeps real files, step by step.
		if runtime.GOOS == "js" {
			store = testkit.Platform(t)
		}
		return storagetest.Faulty(store, func(storagetest.Op, string) error { return step() }), func() []*storage.Storage {
			survivor := storage.InMemory()
			for _, values := range []map[string]string{testkit.Contents(t, store), testkit.Copies(t, store)} {
				for key, value := range values {
					is.New(t).NoErr(survivor.Save(key, value))
				}
			}
			return []*storage.Storage{survivor}
		}, func() {}
	})
}
