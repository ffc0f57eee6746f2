package guard

// A Write is a snapshot that is to be stored.
type Write struct {
	Taken   Tick
	Replace bool // It overwrites whatever is there.
}

// Held is what a slot holds now.
type Held struct {
	Mark     Mark
	Deleted  bool // It is empty because someone has deleted it.
	Unusable bool // It is damaged, too new, tampered with or another game's.
}

// An Action is what to do with a write.
type Action int

const (
	// Store the snapshot.
	Store Action = iota
	// Skip it, with no error.
	Skip
	// Discard it, with an error: it can never be stored.
	Discard
	// Refuse it.
	Refuse
	// Raise a guard, and refuse it.
	Raise
)

// A Verdict is an Action, and the reason for a refusal.
type Verdict struct {
	Action Action
	Reason Reason
}

// Decide takes the first row that fits.
func (s State) Decide(w Write, held Held) Verdict {
	empty := held.Mark == 0
	switch {
	case w.Taken < s.storedAt:
		return Verdict{Skip, None}
	case w.Taken < s.staleBefore:
		return Verdict{Discard, Conflict}
	case w.Replace:
		return Verdict{Store, None}
	case s.reading > 0:
		return Verdict{Refuse, ReadFailed}
	case s.raised != None:
		return Verdict{Refuse, s.raised}
	case !empty && w.Taken < s.unsafeBefore:
		return Verdict{Refuse, ReadFailed}
	case !empty && held.Mark != s.seen && held.Mark != s.tried, held.Deleted && s.seen != 0:
		return Verdict{Raise, Conflict}
	case held.Unusable && !s.accepted:
		return Verdict{Raise, Rejected}
	default:
		return Verdict{Store, None}
	}
}
