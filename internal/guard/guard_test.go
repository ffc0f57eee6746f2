package guard

import "testing"

const one, two, three Mark = 1, 2, 3

func after(events ...Event) (s State) {
	for _, e := range events {
		s = s.After(e)
	}
	return s
}

func raised(reason Reason) Event { return Event{Kind: Raised, Reason: reason} }

func TestAfter(t *testing.T) {
	found, saw := Event{Kind: Found, Value: one}, Event{Kind: Saw, Value: one}
	rejected := State{raised: Rejected, seen: one, rejected: true}
	sought, newGame := Event{Kind: LatestSought}, Event{Kind: NewGame}
	for name, c := range map[string]struct{ got, want State }{
		"what is there at the start counts as seen": {after(found), State{seen: one}},
		"but not once the game has looked":          {after(Event{Kind: Loaded, At: 1}, found), State{accepted: true, staleBefore: 1}},
		"nor once it has failed to":                 {after(raised(ReadFailed), found), State{raised: ReadFailed}},
		"reads nest":                                {after(Event{Kind: ReadBegan}, Event{Kind: ReadBegan}, Event{Kind: ReadEnded}), State{reading: 1}},
		"seeing lifts a conflict":                   {after(raised(Conflict), saw), State{seen: one}},
		"a rejection outlasts other guards":         {after(saw, raised(Rejected), raised(ReadFailed), saw), rejected},
		"a rejection ends with its value":           {rejected.After(Event{Kind: Saw, Value: two}), State{seen: two}},
		"loading lifts a rejection":                 {rejected.After(Event{Kind: Loaded, Value: one, At: 4}), State{seen: one, accepted: true, staleBefore: 4}},
		"a slow read revives no snapshot":           {after(Event{Kind: Loaded, At: 4}, Event{Kind: Saw, At: 2}), State{accepted: true, staleBefore: 4}},
		"a new game leaves a rejection":             {rejected.After(newGame), rejected},
		"unless it is outdated":                     {rejected.After(Event{Kind: Outdated}).After(newGame), State{seen: one}},
		"a second rejection is not outdated":        {after(saw, Event{Kind: Outdated}, raised(Rejected), newGame), rejected},
		"a failed write is remembered":              {after(saw, Event{Kind: StoreFailed, Value: two}), State{seen: one, tried: two}},
		"until a write is allowed over it":          {after(Event{Kind: StoreFailed, Value: two}, Event{Kind: Allowed, Value: two}), State{seen: two, accepted: true}},
		"storing lifts everything":                  {rejected.After(sought).After(Event{Kind: Stored, Value: two, At: 5}), State{seen: two, accepted: true, storedAt: 5}},
		"an import guards":                          {after(Event{Kind: Imported, Value: two, At: 5}), State{raised: Conflict, seen: two, staleBefore: 5}},
		"seeking the latest guards until settled":   {after(sought, Event{Kind: LatestSettled, At: 5}, Event{Kind: LatestSettled, At: 9}), State{unsafeBefore: 5}},
		"settling alone guards nothing":             {after(Event{Kind: LatestSettled, At: 5}), State{}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

// Each case also fits the rows below its own, where it can.
func TestDecide(t *testing.T) {
	write, replace := Write{Taken: 5}, Write{Taken: 5, Replace: true}
	bad := Held{Mark: three, Unusable: true}
	for name, c := range map[string]struct {
		state State
		write Write
		held  Held
		want  Verdict
	}{
		"a newer snapshot is stored":    {State{storedAt: 6, staleBefore: 6}, replace, bad, Verdict{Skip, None}},
		"the slot was read since":       {State{staleBefore: 6}, replace, bad, Verdict{Discard, Conflict}},
		"a replacement":                 {State{reading: 1, raised: Rejected}, replace, bad, Verdict{Store, None}},
		"a read is in progress":         {State{reading: 1, raised: Rejected}, write, bad, Verdict{Refuse, ReadFailed}},
		"a guard is in force":           {State{raised: Rejected, unsafeBefore: 6}, write, bad, Verdict{Refuse, Rejected}},
		"ReadLatest has failed":         {State{unsafeBefore: 6}, write, bad, Verdict{Refuse, ReadFailed}},
		"but the slot is empty":         {State{unsafeBefore: 6}, write, Held{}, Verdict{Store, None}},
		"someone else has written":      {State{seen: one, tried: two}, write, bad, Verdict{Raise, Conflict}},
		"someone else has deleted":      {State{seen: one}, write, Held{Deleted: true}, Verdict{Raise, Conflict}},
		"but the game never saw it":     {State{}, write, Held{Deleted: true}, Verdict{Store, None}},
		"the value has vanished":        {State{seen: one}, write, Held{}, Verdict{Store, None}},
		"a failed write left the value": {State{seen: one, tried: two}, write, Held{Mark: two}, Verdict{Store, None}},
		"the value is unusable":         {State{seen: three}, write, bad, Verdict{Raise, Rejected}},
		"but a backup was loaded":       {State{seen: three, accepted: true}, write, bad, Verdict{Store, None}},
		"the value is the one seen":     {State{seen: one, storedAt: 4, staleBefore: 4, unsafeBefore: 4}, write, Held{Mark: one}, Verdict{Store, None}},
	} {
		if got := c.state.Decide(c.write, c.held); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
