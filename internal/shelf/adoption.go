package shelf

// A save from before savekit stands in for its slot, whenever that is empty,
// until a marker in the store says that it has been adopted. So one that is
// damaged, or finds no room, is listed, read, exported and guarded like any
// other save, and a new game cannot hide it by accident.

// Adopted reports whether a slot has had its old save or, failing that, has been deleted.
func (s *Shelf) Adopted(slot Slot) (marked, deleted bool, err error) {
	_, marked, err = s.store.LoadBytes(slot.stem + markerEnding)
	if err == nil && !marked {
		var deletedAt int64
		deletedAt, err = s.DeletedAt(slot)
		deleted = deletedAt > 0
	}
	if marked || deleted {
		delete(s.oldSaves, slot)
	}
	return marked, deleted, err
}

// Offer makes an old save stand in for a slot.
func (s *Shelf) Offer(slot Slot, old []byte) { s.oldSaves[slot] = old }

// OldSave returns what stands in for a slot.
func (s *Shelf) OldSave(slot Slot) (old []byte, found bool) {
	old, found = s.oldSaves[slot]
	return old, found
}

// MarkAdopted stores a slot's marker through put. Nothing stands in for the
// slot after that.
func (s *Shelf) MarkAdopted(slot Slot, put func(key string, value []byte) error) error {
	err := put(slot.stem+markerEnding, []byte("1"))
	if err == nil {
		delete(s.oldSaves, slot)
	}
	return err
}
