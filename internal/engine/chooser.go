package engine

import (
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/engine/sparse"
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A chooser holds the steppers, and says which is in use. The sparse one can step
// a chaotic tile densely too, but the dense one has tiles and halos tuned for
// that. So it is used until a survey finds enough of the torus quiet, and again
// if sparse passes turn out to cost more.
type chooser struct {
	band    *cells.Grid
	current stepper.Stepper
	dense   *dense.Stepper
	sparse  *sparse.Stepper // nil if skipping is off, or cannot pay
	scratch []byte          // which the steppers share
	skipped bool            // the sparse stepper has been used, and so has its scratch
	pace    pace

	// These count generations.
	age           int64 // since the last reset
	untilSurvey   int64
	leastInterval int64 // between surveys
	retryAfter    int64 // to wait the next time that skipping fails

	active    float64 // the share of the torus that is being computed
	loss      int64   // how much more recent sparse passes have cost than dense ones would
	maxLoss   int64
	firstPass bool // of the sparse stepper, which wakes all ash once, and so is no loss
}

// Stride divides the lengths of the passes that are cheap while the engine is skipping.
const Stride = sparse.Step

const (
	// briefRun is the generations below which it does not pay to sort ash from what moves.
	briefRun = 128
	// A survey must predict less than this share of the dense cost, so that the choice does not swing to and fro.
	promisedShare = 0.9
	// toleratedLoss is the dense generations' worth of time that skipping may lose before it is given up.
	toleratedLoss = 24
)

func newChooser(grid *cells.Grid, workers *pool.Pool, boards []*kernel.Board, plan dense.Plan, pace pace, options Options) chooser {
	c := chooser{band: grid, dense: dense.New(grid, workers, boards, plan), pace: pace, active: 1}
	c.current = c.dense
	size := c.dense.ScratchSize()
	if !options.Dense && grid.Chance() == chance.None && sparse.Suits(grid) {
		size = c.addSparse(workers, boards, options.Counting)
	}
	c.scratch = memory.Allocate(size)
	c.dense.SetScratch(c.scratch)
	return c
}

// addSparse makes the sparse stepper, if it could ever pay and fits in memory on
// all ranks. It returns the size of the scratch that the steppers share.
func (c *chooser) addSparse(workers *pool.Pool, boards []*kernel.Board, counting bool) int {
	const generations, surveysShare = 64, 0.02
	grid, denseCost := c.band, c.dense.Cost(generations)/generations
	if !comm.Any(grid.Comm(), denseCost > sparse.LeastCost(boards[0])) {
		return c.dense.ScratchSize()
	}
	s := sparse.New(grid, workers, boards, counting)
	size := max(c.dense.ScratchSize(), s.ScratchSize())
	needed := int64(len(grid.Lines(0, grid.Rows()))) + int64(size) + s.Footprint()
	sums := []uint64{comm.Vote(needed > memory.Limit()), uint64(denseCost), uint64(s.SurveyCost())}
	if grid.Comm().Sum(sums); sums[0] > 0 {
		return c.dense.ScratchSize()
	}
	c.sparse, c.maxLoss = s, toleratedLoss*int64(sums[1])
	c.leastInterval = max(briefRun, int64(float64(sums[2])/surveysShare/float64(sums[1])))
	return size
}

// Skipping reports whether the stepper in use avoids work.
func (c *chooser) Skipping() bool { return c.current != stepper.Stepper(c.dense) }

// Quiet reports whether so little is computed that fingerprints cost next to nothing.
func (c *chooser) Quiet() bool {
	const share, fewCells = 0.03, 50_000
	return c.Skipping() && (c.active < share || c.active*float64(c.band.Width())*float64(c.band.Height()) < fewCells)
}

// MaySkip reports whether Skipping can ever be true.
func (c *chooser) MaySkip() bool { return c.sparse != nil }

// Active returns the share of the torus that is being computed.
func (c *chooser) Active() float64 { return c.active }

func (c *chooser) reset() {
	c.current, c.age, c.untilSurvey, c.retryAfter = c.dense, 0, 0, c.leastInterval
	c.current.Reset()
}

// consider changes to the sparse stepper, if it is time for a survey and that is in its favour.
func (c *chooser) consider(remaining int64) {
	if c.sparse == nil || c.Skipping() || c.untilSurvey > 0 {
		return
	}
	c.current.Sync()
	length := c.sparse.PassLength(remaining)
	saving := []uint64{uint64(int64(promisedShare*c.dense.Cost(length) - c.sparse.Survey(length, remaining < briefRun)))}
	if c.band.Comm().Sum(saving); int64(saving[0]) <= 0 {
		c.untilSurvey = max(c.leastInterval, c.age/16)
		return
	}
	if !c.skipped {
		c.skipped = true
		c.sparse.SetScratch(c.scratch)
	}
	c.current, c.loss, c.firstPass = c.sparse, 0, true
	c.current.Reset()
}

// passLength halves a sparse pass that would take over a second, and under a slow rule cuts it further.
func (c *chooser) passLength(most int64) int {
	if c.Skipping() && c.active*float64(c.sparse.LongestPass()) > float64(c.pace.perSecond) {
		inASecond := int(float64(c.pace.perSecond) / c.active)
		most = min(most, int64(min(c.sparse.LongestPass()/2, max(inASecond, 2*c.pace.shortest, Stride))))
	}
	return c.current.PassLength(most)
}

// review goes back to dense stepping once sparse passes have lost too much. Excess is
// what the last pass cost beyond a dense one.
func (c *chooser) review(length int, active float64, excess int64) {
	c.age += int64(length)
	if !c.Skipping() {
		c.active, c.untilSurvey = 1, c.untilSurvey-int64(length)
		return
	}
	if length >= Stride {
		c.active = active // the last few generations to a target say nothing of what is awake
	}
	if c.firstPass {
		c.firstPass = false
	} else if c.loss = max(c.loss+excess, 0); c.loss > c.maxLoss {
		c.current.Sync()
		c.current, c.untilSurvey = c.dense, c.retryAfter
		c.current.Reset()
		c.retryAfter = min(2*c.retryAfter, 64*c.leastInterval)
	}
}
