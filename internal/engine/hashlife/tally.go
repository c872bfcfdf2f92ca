package hashlife

import "math"

// Effort is counted in problems, each of which takes about a tenth of a microsecond.
const (
	defaultGrain = 64
	reviewEvery  = 64 // grains
)

// A tally is what one worker has done, and what it concludes from that.
type tally struct {
	solved, short, stepped int64 // all problems, the short ones, and those of the base level
	highest                int   // the greatest level at which a batch of full problems has ended in this step

	recent      [levels]int64 // problems by level, with the older ones counting for less
	unreviewed  int64
	leastShared [levels]int // the fewest problems of each level that make a grain
}

func newTally() (t tally) {
	for level := range t.leastShared {
		t.leastShared[level] = 1
	}
	return t
}

func (w *worker) record(level, problems int) {
	count := int64(problems)
	w.solved += count
	w.recent[level] += count
	if level == baseLevel {
		w.stepped += count
	}
	if w.isShort(level) {
		w.short += count
	} else {
		w.highest = max(w.highest, level)
	}
	if w.unreviewed += count; w.unreviewed >= reviewEvery*w.grain && w.mostWorkers > 1 {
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
		w.hire()
	}
}
