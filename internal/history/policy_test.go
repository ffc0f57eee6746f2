package history

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/matryer/is"
)

// A timeline thins its copies after each one is added, as a slot does.
type timeline struct {
	copies []record
	now    time.Duration
}

func (d *timeline) add(pause time.Duration, r record) {
	d.now += pause
	r.sum = uint32(d.now / time.Second) // Equal copies would be kept once.
	r.clock, r.wall, r.key = d.now.Milliseconds(), int64(d.now.Seconds()), strconv.Itoa(int(d.now))
	d.copies = append(d.copies, r)
	stay := wanted(d.copies, r.wall-r.wall%(day/1000))
	d.copies = slices.DeleteFunc(d.copies, func(r record) bool { return !slices.Contains(stay, r) })
}

func (d *timeline) has(from, to time.Duration) bool {
	return slices.ContainsFunc(d.copies, func(r record) bool {
		age := d.now - time.Duration(r.clock)*time.Millisecond
		return from <= age && age <= to
	})
}

func TestEachFourfoldStepInAgeHasACopy(t *testing.T) {
	var d timeline
	for d.now < 70*24*time.Hour {
		d.add(50*time.Second, record{kind: saved})
		for age := time.Minute; age <= min(d.now-50*time.Second, 30*24*time.Hour); age *= 2 {
			if !d.has(age, 4*age) || len(d.copies) > maxCopies {
				t.Fatalf("after %v, of %d copies none is %v to %v old", d.now, len(d.copies), age, 4*age)
			}
		}
	}
	is.New(t).True(!d.has(69*24*time.Hour, d.now)) // and the first has gone
}

func TestNoNumberOfSavesTodayRemovesYesterdays(t *testing.T) {
	var d timeline
	for _, pause := range []time.Duration{0, 24 * time.Hour, 23 * time.Hour, 59 * time.Minute, 2 * time.Minute} {
		d.add(pause, record{kind: saved})
	}
	last := d.copies[3]
	for d.now < 72*time.Hour-time.Minute {
		d.add(5*time.Second, record{kind: saved})
	}
	is.New(t).True(slices.Contains(d.copies, last))
}

func TestTheLongestAndTheNewestLinesStay(t *testing.T) {
	var d timeline
	for _, line := range []int64{1, 900, 20, 30, 40, 50, 60, 70, 80, 90, 2, 3, 4, 5, 6, 7, 8} {
		d.add(1000*time.Hour, record{kind: ended, line: line})
	}
	var lines []int64
	for _, r := range d.copies {
		lines = append(lines, r.line)
	}
	is.New(t).Equal(lines, []int64{900, 40, 50, 60, 70, 80, 90, 4, 5, 6, 7, 8})
}

func TestAHugeStateKeepsItsFourBestCopies(t *testing.T) {
	var d timeline
	for i := range int64(30) {
		d.add(time.Hour, record{kind: ended, line: 100 - i, size: 60e6})
		d.add(time.Hour, record{kind: saved, line: i, size: 60e6})
	}
	var lines []int64
	for _, r := range d.copies {
		lines = append(lines, r.line)
	}
	is.New(t).Equal(lines, []int64{100, 28, 71, 29}) // the longest line, the newest, and the last two saves
}

func TestCopiesThatABrowserHoldsInMemoryHaveALowerBound(t *testing.T) {
	for size, want := range map[int64]int{4 << 20: 6, 30 << 20: 3} {
		var d timeline
		for range 30 {
			d.add(time.Hour, record{kind: ended, size: size, apart: true})
		}
		is.New(t).Equal(len(d.copies), want)
	}
}
