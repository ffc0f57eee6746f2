package history

import (
	"math"
	"slices"
	"sort"
)

// Which copies stay is a pure function of their records.

const (
	maxCopies    = 24
	maxKept      = 12
	maxSlotBytes = 256 << 20

	lastSaves  = 3 // They stay, whatever their age.
	newestKept = 5 // They stay, however short their lines.

	// A copy goes once its two neighbours are within this factor in age.
	ageStep = 4

	// In milliseconds.
	youngest = 60_000 / ageStep // Any age below this counts as this.
	day      = 24 * 3600_000
	oldest   = 30 * day
	// A longer pause counts as this, so that a clock that jumps ages the copies
	// no more than a night does.
	longestGap = day
)

// wanted takes a slot's copies, oldest first, and returns those that stay, the
// most valuable first. midnight is the start of today, in Unix seconds.
func wanted(copies []record, midnight int64) []record {
	var routine, kept, stay []record
	for _, r := range copies {
		if r.kept() {
			kept = append(kept, r)
		} else {
			routine = append(routine, r)
		}
	}
	routine, kept = wantedByAge(routine, midnight), wantedByLine(kept, midnight)

	// The two kinds take turns, so that neither crowds out the other.
	room := roomFor(copies)
	for i := range max(len(routine), len(kept)) {
		for _, list := range [...][]record{routine, kept} {
			if i < len(list) && len(stay) < maxCopies && list[i].size <= room {
				stay, room = append(stay, list[i]), room-list[i].size
			}
		}
	}
	return stay
}

// wantedByLine puts the longest line first, then the newest and the last from
// before today, and then the rest by length.
func wantedByLine(kept []record, midnight int64) (stay []record) {
	slices.Reverse(kept)
	byLength := slices.Clone(kept)
	sort.SliceStable(byLength, func(i, j int) bool { return byLength[i].line > byLength[j].line })
	var yesterday []record
	if i := slices.IndexFunc(kept, func(r record) bool { return r.wall < midnight }); i >= 0 {
		yesterday = kept[i : i+1]
	}
	for _, r := range slices.Concat(byLength[:min(len(kept), 1)], kept[:min(len(kept), newestKept)], yesterday, byLength) {
		if len(stay) < maxKept && !slices.ContainsFunc(stay, func(other record) bool { return other.sum == r.sum }) {
			stay = append(stay, r)
		}
	}
	return stay
}

// wantedByAge takes away the copy that would be missed least, until only the
// last saves are left. Those that leave a narrow gap are not wanted at all.
func wantedByAge(routine []record, midnight int64) (stay []record) {
	yesterday := "" // The last copy from another day than today.
	for _, r := range routine {
		if r.wall < midnight || r.wall >= midnight+day/1000 {
			yesterday = r.key
		}
	}
	for len(routine) > lastSaves {
		least, leastGap := 0, math.Inf(1)
		for i, r := range routine[:len(routine)-lastSaves] {
			if gap := gapWithout(routine, i); gap < leastGap && r.key != yesterday {
				least, leastGap = i, gap
			}
		}
		if leastGap > ageStep {
			stay = append(stay, routine[least])
		}
		routine = slices.Delete(routine, least, least+1)
	}
	stay = append(stay, routine...)
	slices.Reverse(stay)
	return stay
}

// gapWithout returns the factor in age between the neighbours of a copy.
func gapWithout(routine []record, i int) float64 {
	age := func(i int) float64 { return float64(max(routine[len(routine)-1].clock-routine[i].clock, youngest)) }
	switch {
	case age(i+1) >= oldest:
		return 0
	case i == 0:
		return ageStep * ageStep * ageStep // The oldest outlasts all but the sparsest.
	default:
		return age(i-1) / age(i+1)
	}
}
