package guard

// An Event is something that happened to a slot.
type Event struct {
	Kind   Kind
	Value  Mark
	At     Tick
	Reason Reason
}

// A Kind says what happened.
type Kind int

const (
	// Found means that the slot held Value when the game started.
	Found Kind = iota
	// ReadBegan and ReadEnded enclose a read. Its outcome comes in between.
	ReadBegan
	ReadEnded
	// Saw means that a read that began At found Value, but the game did not load it.
	Saw
	// Loaded means that the game loaded Value, or a backup in its place, in a
	// read that began At. It also stands for a deletion.
	Loaded
	// Outdated means that the value just rejected is no longer worth guarding
	// once the player has started a new game.
	Outdated
	// Raised means that the slot is now guarded for Reason.
	Raised
	// Allowed means that a write may overwrite Value.
	Allowed
	// Stored means that the slot now holds Value, a snapshot taken At.
	Stored
	// StoreFailed means that the slot may or may not hold Value.
	StoreFailed
	// Imported means that the slot holds Value since At, and the game does not.
	Imported

	// The rest happen to all slots at once.

	// LatestSought means that ReadLatest has begun, or has failed.
	LatestSought
	// LatestSettled means that a read, Replace or Delete succeeded At.
	LatestSettled
	// NewGame means that Replace succeeded.
	NewGame
)

// After returns the state that follows an event.
func (s State) After(e Event) State {
	switch e.Kind {
	case Found:
		if s.raised == None && s.staleBefore == 0 && s.storedAt == 0 {
			s.seen = e.Value
		}
	case ReadBegan:
		s.reading++
	case ReadEnded:
		s.reading--
	case Saw:
		if s.rejected && e.Value == s.seen {
			s.raised = Rejected
		} else {
			s = s.holding(e.Value, s.accepted && e.Value == s.seen)
		}
		s.staleBefore = max(s.staleBefore, e.At)
	case Loaded:
		s = s.holding(e.Value, true)
		s.staleBefore = max(s.staleBefore, e.At)
	case Outdated:
		s.outdated = true
	case Raised:
		s.raised = e.Reason
		if e.Reason == Rejected {
			s.rejected, s.outdated = true, false
		}
	case Allowed:
		s = s.holding(e.Value, true)
	case Stored:
		s = s.holding(e.Value, true)
		s.storedAt, s.unsafeBefore = e.At, 0
	case StoreFailed:
		s.tried = e.Value
	case Imported:
		s = s.holding(e.Value, false)
		s.raised, s.staleBefore = Conflict, e.At
	case LatestSought:
		s.unsafeBefore = forever
	case LatestSettled:
		if s.unsafeBefore == forever {
			s.unsafeBefore = e.At
		}
	case NewGame:
		if s.outdated && s.raised == Rejected {
			s = s.holding(s.seen, false)
		}
	}
	return s
}

// holding lifts any guard.
func (s State) holding(value Mark, accepted bool) State {
	s.raised, s.tried, s.rejected, s.outdated = None, 0, false, false
	s.seen, s.accepted = value, accepted
	return s
}
