// Package sparse computes only the parts of a band that are still changing.
//
// A pass is six generations. If nothing within six cells of a block differs
// from what it was a pass ago, the block will come out of this pass as it came
// out of the last, which is as it is now. Such a block sleeps: it is neither read
// nor written, whether it is empty, still, or of period 2, 3 or 6. A block that
// does change wakes those that the change can reach.
//
// Blocks that are awake are gathered onto a board, eight to a byte, and stepped
// by the same kernel as dense tiles.
package sparse

import (
	"math"

	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Period is the length of a full pass, and a multiple of the periods that sleep.
const Period = 6

// costOfBlock is how many times more a cell costs here than in a dense pass.
const costOfBlock = 10

// Suits reports whether skipping can pay on a grid. All ranks get the same answer.
func Suits(grid *cells.Grid) bool {
	const leastBlocks = 100
	rows := grid.Height() / grid.Comm().Size()
	blocks := int64(grid.Width()/blockWidth+1) * int64(rows/blockHeight+2)
	return grid.Width() >= 64 && rows >= 2*Period && blocks >= leastBlocks && blocks <= math.MaxInt32
}

// A Stepper steps one rank's band. Its methods are collective.
type Stepper struct {
	*scanner
	workers  []workspace
	counting bool
	limit    int // the most blocks that are worth stepping

	awake    []int32 // the blocks for the next pass
	woken    set
	occupied set // includes every block that has live cells, or had in its last pass
	ghosts   []byte

	// The pass under way.
	generations int
	changes     []change // for each block that is awake
	held        []byte   // the rows that flip in each

	// phases has each block's population after each generation of its last
	// pass, if the stepper is counting. A sleeping block repeats them.
	phases [][Period]uint16
	totals totals

	step, commit, try, wakeOccupied pool.Job
}

// totals are sums over the torus. Workers and ranks add up changes to them.
type totals [totalCount]uint64

const (
	totalFingerprint = iota
	totalChanged     // blocks, in the last pass
	totalAwake
	totalCrowded    // ranks with more than their limit awake
	totalPopulation // and the other generations of the pass after it
	totalCount      = totalPopulation + Period
)

// New returns a stepper, which needs [Stepper.SetScratch] and then [Stepper.Begin].
// There must be a board for each worker. If it is counting, passes can report
// populations.
func New(grid *cells.Grid, c *pool.Pool, boards []*kernel.Board, counting bool) *Stepper {
	s := &Stepper{scanner: newScanner(grid, c), counting: counting, workers: make([]workspace, len(boards))}
	for i, board := range boards {
		s.workers[i].board = board
	}
	s.limit = max(2*kernel.Layers, s.blocks()/costOfBlock)
	s.step, s.commit, s.try, s.wakeOccupied = s.stepTask, s.commitTask, s.tryTask, s.wakeOccupiedTask
	return s
}

// capacity leaves room for the blocks that other ranks' cells may wake.
func (s *Stepper) capacity() int {
	if s.grid.Ghosts() > 0 {
		return s.limit + 3*s.columns
	}
	return s.limit
}

// ScratchSize returns the bytes that wait for the end of each pass.
func (s *Stepper) ScratchSize() int { return s.capacity() * heldPerBlock }

// SetScratch lends the stepper ScratchSize bytes. They are free for other uses between passes.
func (s *Stepper) SetScratch(buffer []byte) { s.held = buffer }

// Begin reads the whole torus to find what is awake, and reports whether that
// is little enough. It is needed whenever something else has changed the cells.
func (s *Stepper) Begin() bool {
	if s.changes == nil {
		s.allocate()
	}
	s.awake = s.occupied.drain(s.awake[:0])
	clear(s.phases)
	s.totals = totals{totalFingerprint: s.scan(&s.occupied)}
	if s.wakeAll() {
		return true
	}
	// Ash is occupied everywhere. Step it once, keeping nothing, to see what moves.
	s.exchange()
	s.generations = Period
	s.pool.Each(s.tasks(), s.try)
	return s.endPass()
}

func (s *Stepper) allocate() {
	s.woken, s.occupied = newSet(s.blocks()), newSet(s.blocks())
	s.awake, s.changes = make([]int32, 0, s.blocks()), make([]change, s.capacity())
	if s.counting {
		s.phases = make([][Period]uint16, s.blocks())
	}
	if s.grid.Ghosts() > 0 {
		s.ghosts = make([]byte, 2*Period*s.grid.LineSize())
	}
}

// Pass advances the band by 1 to Period generations, unless too much of the
// torus is awake for that to pay. Then it changes nothing, reports false, and
// Begin is needed again. Wanted and populations are as in a dense pass.
func (s *Stepper) Pass(generations int, wanted []int, populations []uint64) bool {
	// A short pass catches oscillators in another phase, so only emptiness sleeps
	// through it, or through the pass after it.
	short := generations < Period
	if s.totals[totalCrowded] > 0 || short && !s.wakeAll() {
		return false
	}
	s.exchange()
	s.generations = generations
	s.pool.Each(s.tasks(), s.step)
	s.pool.Each(s.tasks(), s.commit)
	s.endPass()
	for i, generation := range wanted {
		populations[i] = s.totals[totalPopulation+generation-1]
	}
	if short {
		s.wakeAll()
	}
	return true
}

// endPass lists the blocks that were woken, adds up what workers and ranks
// found, and reports whether few enough are awake.
func (s *Stepper) endPass() bool {
	s.awake = s.woken.drain(s.awake[:0])
	// Worker 0's totals take the others', and then the other ranks'.
	sums := &s.workers[0].totals
	for i := 1; i < len(s.workers); i++ {
		if other := &s.workers[i]; other.worked {
			sums.add(&other.totals)
			other.totals, other.worked = totals{}, false
		}
	}
	sums[totalAwake] = uint64(len(s.awake))
	if len(s.awake) > s.limit {
		sums[totalCrowded] = 1
	}
	s.grid.Comm().Sum(sums[:])
	clear(s.totals[totalChanged:totalPopulation])
	s.totals.add(sums)
	*sums = totals{}
	return s.totals[totalCrowded] == 0
}

func (t *totals) add(other *totals) {
	for i := range t {
		t[i] += other[i]
	}
}

// Current returns the torus's fingerprint, without reading it.
func (s *Stepper) Current() uint64 { return s.totals[totalFingerprint] }

// Idle reports, after a full pass, that it changed no cell.
func (s *Stepper) Idle() bool { return s.totals[totalChanged] == 0 }

// Active returns the share of the torus that is awake.
func (s *Stepper) Active() float64 {
	return min(1, float64(s.totals[totalAwake])/float64(s.blocks()*s.grid.Comm().Size()))
}
