package hashlife

import (
	"math"
	"time"
)

// Effort is counted in problems, each of which takes about a tenth of a microsecond.
const (
	defaultGrain = 96 // problems; see team.grain
	pollEvery    = 4  // grains
	reviewEvery  = 32 // grains
)

// A tally is what one worker has done, and what it concludes from that.
type tally struct {
	report                     // on the attempt in hand
	stepped              int64 // problems of the base level, ever
	unpolled, unreviewed int64

	recent      [levels]int64 // problems by level, with the older ones counting for less
	leastShared [levels]int   // the fewest problems of each level that make a grain
}

func newTally() (t tally) {
	for level := range t.leastShared {
		t.leastShared[level] = 1
	}
	return t
}

func (w *worker) record(s step, problems int) {
	count := int64(problems)
	w.solved += count
	w.recent[s.level] += count
	if s.level == baseLevel {
		w.stepped += count
	}
	if s.isShort() {
		w.short += count
	} else {
		w.highest = max(w.highest, s.level)
	}
	// A timer would not do: its function waits for a CPU, and the workers may have all.
	if w.unpolled += count; w.unpolled >= pollEvery*w.grain {
		if w.unpolled = 0; w.ctx.Err() != nil || time.Since(w.deadline) > 0 {
			w.stop()
		}
	}
	if w.unreviewed += count; w.unreviewed >= reviewEvery*w.grain && w.wanted > 1 {
		w.review()
	}
}

// review estimates what a problem of each level costs, with all that it leads to.
func (w *worker) review() {
	w.unreviewed = 0
	var effort int64
	for level, count := range w.recent {
		effort += count
		w.leastShared[level] = int(min(w.grain*count/(effort+1)+1, math.MaxInt16))
		w.recent[level] -= (count + 7) / 8
	}
	if !w.isShared {
		w.startHelpers()
	}
}
