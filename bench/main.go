// Command bench times savekit beside the code that a game would otherwise
// write, natively or in a browser. make bench runs it in both, through run.js.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the states")
	only   = flag.String("only", "", "time only the states whose name matches this regular expression")
	shapes = flag.Bool("shapes", false, "print the states as JSON, for the JavaScript benchmark")
)

func main() {
	flag.Parse()
	sizes := []int{1e3, 1e5, 1e6, 1e7}
	if *shapes || runtime.GOOS == "js" {
		sizes = sizes[:3]
	}
	if !*shapes {
		fmt.Println("| State | Read | WriteDeferred | Write | List | Memory |\n|---|---|---|---|---|---|")
	}
	for _, size := range sizes {
		run("world", size, newWorld)
		run("idle", size, newIdle)
		run("dialogue", size, newDialogue)
	}
	run("tree", 1e5, newTree)
	run("blob", 1e5, newBlob)
	if !*shapes && *only == "" {
		timeTheRest()
	}
}

func run[T any](shape string, size int, build func(*rand.Rand, int) (*T, *int)) {
	state, tick := build(rand.New(rand.NewPCG(*seed, 0)), size)
	name := fmt.Sprint(shape, ", ", map[int]string{1e3: "1 KB", 1e5: "100 KB", 1e6: "1 MB", 1e7: "10 MB"}[size])
	if !regexp.MustCompile(*only).MatchString(name) {
		return
	}
	if *shapes {
		check(json.NewEncoder(os.Stdout).Encode(map[string]any{"name": name, "state": state}))
		return
	}
	compare(name, state, tick)
}

// A contender is timed in turn with others. Only run is on the clock.
type contender struct{ run, after func() }

// medians runs each contender in turn, for many rounds, and returns its median
// time. The first half of the rounds is a warm-up.
func medians(contenders ...contender) []time.Duration {
	times := make([][]time.Duration, len(contenders))
	for began := time.Now(); !enough(len(times[0]), time.Since(began)); {
		for i, c := range contenders {
			time.Sleep(time.Millisecond) // As between frames; and no contender warms the way for the next.
			start := time.Now()
			c.run()
			times[i] = append(times[i], time.Since(start))
			if c.after != nil {
				c.after()
			}
		}
	}
	result := make([]time.Duration, len(times))
	for i, all := range times {
		warm := all[len(all)/2:]
		slices.Sort(warm)
		result[i] = warm[len(warm)/2]
	}
	return result
}

func enough(rounds int, spent time.Duration) bool {
	return rounds >= 400 || rounds >= 60 && spent > time.Second || rounds >= 4 && spent > 4*time.Second
}

func ms(d time.Duration) string { return fmt.Sprintf("%.3g ms", d.Seconds()*1000) }

func ratio(baseline, ours time.Duration) string {
	return fmt.Sprintf("%.1f× (%s)", float64(baseline)/float64(ours), ms(ours))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
