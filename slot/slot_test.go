package slot_test

import (
	"errors"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/testkit"
	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

// rig is a slot on a store that holds "old", and fails one kind of operation.
type rig struct {
	*slot.Slot
	*is.I
	t       *testing.T
	store   *storage.Storage
	failing storagetest.Op
}

func newRig(t *testing.T) *rig {
	r := &rig{I: is.New(t), t: t, store: testkit.Platform(t)}
	r.NoErr(r.store.Save("k", "old"))
	r.Slot = slot.New(storagetest.Faulty(r.store, func(op storagetest.Op, _ string) error {
		if op == r.failing {
			return errors.New("injected")
		}
		return nil
	}), "k")
	return r
}

func (r *rig) load() error {
	_, _, err := r.Load()
	return err
}

func (r *rig) writes(text string, want slot.Outcome) {
	r.t.Helper()
	outcome, err := r.Write(text)
	r.NoErr(err)
	r.Equal(outcome, want)
	r.Equal(testkit.Contents(r.t, r.store)["k"], text)
}

func (r *rig) refuses(guard slot.Guard) {
	r.t.Helper()
	before := testkit.Contents(r.t, r.store)
	testkit.Fails(r.t, testkit.Err(r.Write("refused")), slot.ErrGuarded, `"k"`)
	r.Equal(r.Guard(), guard)
	r.Equal(testkit.Contents(r.t, r.store), before)
}

func TestUnchangedTextIsNotRewritten(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.writes("new", slot.Written)
	r.failing = storagetest.Set
	r.writes("new", slot.Unchanged)
}

func TestAValueNeverLoadedIsAConflict(t *testing.T) {
	r := newRig(t)
	r.refuses(slot.Conflict)
	r.NoErr(r.load())
	r.writes("new", slot.Written)
}

func TestAnotherWriterIsAConflict(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.NoErr(r.store.Save("k", "theirs"))
	r.refuses(slot.Conflict)
	r.NoErr(r.Replace("mine"))
	r.writes("more", slot.Written)
}

func TestAVanishedValueIsWrittenAgain(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.NoErr(r.store.Remove("k"))
	r.writes("old", slot.Written)
}

func TestAFailedLoadGuards(t *testing.T) {
	r := newRig(t)
	r.failing = storagetest.Get
	testkit.Fails(t, r.load(), storage.ErrRead)
	r.failing = storagetest.Set
	testkit.Fails(t, r.Replace("new"), storage.ErrWrite)
	r.failing = ""
	r.refuses(slot.ReadFailed)
	r.NoErr(r.load())
	r.writes("new", slot.Written)
}

func TestAFailedCheckFailsThatWriteAlone(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.failing = storagetest.Get
	testkit.Fails(t, testkit.Err(r.Write("new")), storage.ErrRead)
	r.failing = ""
	r.writes("new", slot.Written)
}

func TestRejectionLastsUntilTheTextChanges(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.Reject()
	r.failing = storagetest.Get
	r.True(r.load() != nil)
	r.failing = ""
	r.NoErr(r.load())
	r.refuses(slot.Rejected)

	r.NoErr(r.store.Save("k", "mended"))
	r.NoErr(r.load())
	r.writes("new", slot.Written)
}

func TestAFailedWriteThatLandedIsNoConflict(t *testing.T) {
	r := newRig(t)
	r.NoErr(r.load())
	r.failing = storagetest.Set
	testkit.Fails(t, testkit.Err(r.Write("new")), storage.ErrWrite)
	r.NoErr(r.store.Save("k", "new"))
	r.failing = ""
	r.writes("new", slot.Written) // again, since it may not be durable
}
