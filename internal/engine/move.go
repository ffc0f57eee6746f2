package engine

import (
	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/internal/guard"
	"github.com/savekit/savekit/internal/report"
	"github.com/savekit/savekit/internal/shelf"
)

// Copy puts one slot's save in another.
func (e *Engine) Copy(from, to string) error { return e.move("copy", from, to, false) }

// Rename is Copy, and then moves the history and deletes the source.
func (e *Engine) Rename(from, to string) error { return e.move("rename", from, to, true) }

func (e *Engine) move(verb, from, to string, rename bool) error {
	target, err := e.shelf.Slot(to)
	if err != nil {
		return err
	}
	return e.withSlot(verb, from, func(source shelf.Slot) error {
		if err := e.queue.Failed(source.Name); rename && err != nil {
			return err // The slot's newest state is not in it yet.
		}
		c := e.loadOrRecover(source)
		if c.err != nil || source.Key() == target.Key() {
			return c.err
		}
		data, err := e.dataOf(c.save)
		if err != nil {
			return err
		}
		header := c.save.Header
		if header.Sequence, err = e.sequenceAfterMove(c, target, rename); err != nil {
			return err
		}
		mark, err := e.storeCopy(target, header, data)
		if err != nil {
			return report.Failed("write", target.Name, err)
		}
		if c.damage != nil {
			e.reporter.Tell(source.Name, report.Failed(verb+" a backup in place of", source.Name, c.damage))
		}
		// The game may write there, if it could have overwritten the source.
		if e.guards.of(source).Decide(guard.Write{Taken: e.guards.tick()}, guard.Held{Mark: c.mark}).Action == guard.Store {
			e.guards.note(target, guard.Event{Kind: guard.Loaded, Value: mark})
			if playing := e.lines.Playing(); rename && e.lines.Continues(source.Name, playing) {
				e.lines.Holds(target.Name, playing, format.Header{})
			}
		}
		if !rename {
			return nil
		}
		if e.watch.Pending(target.Key()) { // The source must stay until the target is safe.
			e.late.renames[target.Key()] = c
			return nil
		}
		return e.removeRenamed(c, target)
	})
}

// sequenceAfterMove gives a save the later of the two slots' places in the order,
// and a copy the place just before its source. The latest slot stays the latest,
// even among slots of one age.
func (e *Engine) sequenceAfterMove(source contents, target shelf.Slot, rename bool) (int64, error) {
	sequence := source.order()
	if !rename {
		sequence--
	}
	moves := func(c contents) bool {
		return c.slot.Key() == target.Key() || rename && c.slot.Key() == source.slot.Key()
	}
	var latest contents
	othersLatest := int64(-1)
	err := e.eachSlot(func(c contents) {
		if c.order() > latest.order() {
			latest = c
		}
		if !moves(c) {
			othersLatest = max(othersLatest, c.order())
		} else if c.slot.Key() == target.Key() {
			sequence = max(sequence, c.order()+1) // Or a save that continues the target would seem to continue this one.
		}
	})
	if moves(latest) {
		return max(sequence, othersLatest+1), err
	}
	return max(min(sequence, othersLatest-1), 0), err
}
