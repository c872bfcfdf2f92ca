// Package ensemble runs hundreds of small soups at once, one in each bit of a
// vector. That needs no shifts and no halos, and when one soup ends another takes
// its slot.
//
// Each generation is written over the one before the last, so a soup of period 1
// or 2 shows itself at once, by overwriting nothing. Nearly all of Life's soups
// end so. The others are handed back, for the engine to run one by one.
package ensemble

import (
	"math"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Goal says how far to run each soup.
type Goal struct {
	To          int64
	UntilStable bool // end at the first generation that recurs, if that has recurred by To
}

// A Result is how a soup ended, unless the ensemble could not tell.
type Result struct {
	ID    int64
	Known bool

	Generation, Population int64
	Period                 int64 // 0 unless it was asked for, and found

	slot            int
	isPrevious      bool  // its last cells are those of the step before
	otherPopulation int64 // of the other generation of its cycle, if it left in one
}

// An Ensemble holds soups of one size and topology. It is for one goroutine.
type Ensemble struct {
	tori
	goal      Goal
	rules     *kernel.MixedRules // nil if all soups have one rule
	recorder  *recorder          // nil if only the last populations are wanted
	oldest    int64              // the age at which a soup leaves, whatever it does
	now       int64              // steps taken
	nextLeave int64              // no soup reaches that age before this step

	slots    []slot
	occupied []byte // a bit for each slot
	free     []int
}

type slot struct{ id, born int64 }

// Capacity returns how many soups of a size an ensemble holds, or 0 if they would
// leave the cache too far behind to gain.
func Capacity(k *kernel.Kernel, width, height int) int {
	if (int64(width)+ghostColumns)*int64(height)*int64(k.VectorSize()) > int64(kernel.CacheSize()) {
		return 0
	}
	return 8 * k.VectorSize()
}

// New returns an empty ensemble, which must be closed, for soups that have the
// size, rule and edges of a grid.
func New(k *kernel.Kernel, like *cells.Grid, goal Goal) *Ensemble {
	return newEnsemble(k, like, like.Rule(), goal)
}

// NewMixed is [New] for soups that may each have another B/S rule. Its steps are
// slower, but compiling a rule takes as long as running some twenty small soups.
func NewMixed(k *kernel.Kernel, like *cells.Grid, goal Goal) *Ensemble {
	e := newEnsemble(k, like, rule.Life, goal)
	e.rules = new(e.board.MixRules())
	return e
}

func newEnsemble(k *kernel.Kernel, like *cells.Grid, r rule.Rule, goal Goal) *Ensemble {
	e := &Ensemble{tori: newTori(k, like, r), goal: goal, oldest: goal.OldestAge(like.Width(), like.Height()), nextLeave: math.MaxInt64}
	e.slots, e.occupied = make([]slot, 8*k.VectorSize()), make([]byte, k.VectorSize())
	for i := range e.slots {
		e.free = append(e.free, i)
	}
	return e
}

// OldestAge returns the generations for which an ensemble steps a soup at most.
// By then, one of Life that has not ended is most likely a circling glider.
func (g Goal) OldestAge(width, height int) int64 {
	usual := 2*int64(width)*int64(height) + 1024
	if g.UntilStable && g.To < usual {
		return g.To + 1 // a period of 1 shows a generation late
	}
	return min(g.To, usual)
}

// Close gives up the ensemble's board.
func (e *Ensemble) Close() { e.board.Release() }

// Len returns how many soups are in the ensemble.
func (e *Ensemble) Len() int { return len(e.slots) - len(e.free) }

// IsFull reports whether a soup must end before another is added.
func (e *Ensemble) IsFull() bool { return len(e.free) == 0 }

// Add copies a soup into a free slot, as its generation 0.
func (e *Ensemble) Add(id int64, soup *cells.Grid) {
	i := e.free[len(e.free)-1]
	e.free = e.free[:len(e.free)-1]
	e.slots[i], e.nextLeave = slot{id, e.now}, min(e.nextLeave, e.now+e.oldest)
	e.occupied[i/8] |= 1 << (i % 8)
	e.set(i, soup)
	if r := e.recorder; r != nil {
		r.populations[i] = append(r.populations[i][:0], uint32(soup.Population()))
	}
	if e.rules != nil {
		birth, survival, _ := soup.Rule().Table().Counts()
		e.rules.Set(i, birth, survival)
	}
}

// CopyTo gives a grid the last cells of a soup whose result is known. They are there
// until the next call of [Ensemble.Add] or [Ensemble.Run].
func (e *Ensemble) CopyTo(grid *cells.Grid, soup Result) {
	if soup.isPrevious {
		e.get(soup.slot, e.previous, grid)
	} else {
		e.get(soup.slot, e.present, grid)
	}
	grid.SetGeneration(soup.Generation)
}

// Run steps until a soup ends, or for some milliseconds, and appends the results.
func (e *Ensemble) Run(results []Result) []Result {
	const mostSteps = 256
	for steps, before := 0, len(results); steps < mostSteps && len(results) == before; steps++ {
		if e.now < e.nextLeave {
			e.now++
			changed := e.step()
			if e.recorder != nil {
				e.recordDue()
			}
			results = e.endRepeating(changed, results)
		}
		if e.now == e.nextLeave {
			results = e.endOldest(results)
		}
	}
	return results
}

// Abandon empties the ensemble, and appends a result that is not known for each soup.
func (e *Ensemble) Abandon(results []Result) []Result {
	for i := range e.slots {
		if e.isOccupied(i) {
			results = append(results, e.end(i, Result{}))
		}
	}
	return results
}

// endRepeating ends the soups that are as they were two generations ago.
func (e *Ensemble) endRepeating(changed []byte, results []Result) []Result {
	for at, occupied := range e.occupied {
		for same := occupied &^ changed[at]; same != 0; same &= same - 1 {
			i := 8*at + bits.TrailingZeros8(same)
			if age := e.now - e.slots[i].born; age >= 2 {
				results = append(results, e.end(i, e.resultOfCycle(i, age)))
			}
		}
	}
	return results
}

func (e *Ensemble) resultOfCycle(i int, age int64) Result {
	present, previous, still := e.count(i)
	first, period := age-2, int64(2)
	if still {
		period = 1
	}
	switch {
	case e.goal.UntilStable && first+period <= e.goal.To:
		return Result{Known: true, Generation: first, Population: present, Period: period, otherPopulation: previous}
	case (e.goal.To-age)%2 == 0: // from here on the last two generations alternate
		return Result{Known: true, Generation: e.goal.To, Population: present, otherPopulation: previous}
	}
	return Result{Known: true, Generation: e.goal.To, Population: previous, otherPopulation: present, isPrevious: true}
}

func (e *Ensemble) endOldest(results []Result) []Result {
	e.nextLeave = math.MaxInt64
	for i, s := range e.slots {
		switch {
		case !e.isOccupied(i):
		case e.now-s.born < e.oldest:
			e.nextLeave = min(e.nextLeave, s.born+e.oldest)
		case e.oldest == e.goal.To && !e.goal.UntilStable:
			population, _, _ := e.count(i)
			results = append(results, e.end(i, Result{Known: true, Generation: e.goal.To, Population: population}))
		default:
			results = append(results, e.end(i, Result{})) // it may have a longer period
		}
	}
	return results
}

func (e *Ensemble) isOccupied(i int) bool { return e.occupied[i/8]>>(i%8)&1 != 0 }

func (e *Ensemble) end(i int, result Result) Result {
	e.occupied[i/8] &^= 1 << (i % 8)
	e.free, result.ID, result.slot = append(e.free, i), e.slots[i].id, i
	return result
}
