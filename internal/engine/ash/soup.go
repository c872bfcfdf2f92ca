package ash

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// middle is where a soup's centre goes: in the middle of a block, so that it wakes the
	// fewest, and near the middle of one of the finder's squares, so that its ash lies in few.
	middle = (across/2+1)*side + side/2
	// reviewEvery is the steps between two looks for spaceships and for regularity.
	reviewEvery = 8
	// A soup is left unfinished after so many steps, or steps of a block.
	mostSteps, mostWork = 1 << 14, 1 << 22
	// crowded is how many blocks must be awake for the population to be worth counting.
	crowded = 256
	// A soup seems regular if its activity at the last regularReviews reviews repeats that
	// of at most longestLag reviews earlier.
	regularReviews, longestLag = 6, 48
)

// A soup is an arena, and the work on its pattern.
type soup struct {
	arena
	busy    bool
	number  int64
	steps   int
	work    int // steps of a block
	queued  int // blocks in the last step
	flights []flight
	due     int // the first step at which a flight needs attention

	activity  []byte // at each review: the cells that the last step changed, modulo 256
	nextProof int    // the first step at which to try again to prove it settled
}

// start puts some cells in the middle of an empty arena.
func (s *soup) start(number int64, cells []plane.Point) {
	*s = soup{arena: s.arena, busy: true, number: number, flights: s.flights[:0], due: math.MaxInt, activity: s.activity[:0]}
	bounds := object.Shape(cells).Box()
	left, top := middle-int(bounds.Width)/2, middle-int(bounds.Height)/2
	columns := s.cells()
	for _, c := range cells {
		x := uint(left + int(c.X-bounds.X))
		*columns[x/side].Row(top + int(c.Y-bounds.Y)) |= 1 << firstBit << (x % side)
	}
	s.wake(box{left, top, left + int(bounds.Width), top + int(bounds.Height)})
}

func (s *soup) end() {
	s.clear()
	s.busy, s.queued = false, 0
}

// examine prepares a soup for its next step, unless it has ended.
func (r *Runner) examine(s *soup) Result {
	if s.steps >= s.due && !s.guardFlights() {
		return Result{Outcome: Unfinished}
	}
	if s.awake.rows == 0 {
		if asleepAt := s.steps; !s.waitForFlights() {
			return Result{Outcome: Unfinished}
		} else if s.awake.rows == 0 {
			return r.censusAsleep(s, asleepAt)
		}
	} else if s.steps%reviewEvery == 0 && s.steps > 0 {
		if result := r.review(s); result.Outcome != running {
			return result
		}
	}
	if s.awake.hasRim() {
		return Result{Outcome: Unfinished}
	}
	return Result{}
}

func (r *Runner) review(s *soup) Result {
	switch {
	case s.queued > crowded && s.population() > MostCells:
		return Result{Outcome: Exploded}
	case s.steps >= mostSteps || s.work >= mostWork || s.awake.hasRim():
		return Result{Outcome: Unfinished}
	}
	s.activity = append(s.activity, byte(r.liftShips(s)))
	if s.steps < s.nextProof || !s.seemsRegular() {
		return Result{}
	}
	s.nextProof = s.steps + s.steps/4 + regularReviews*reviewEvery
	return r.censusAwake(s)
}

// liftShips looks for a spaceship in each block that has changed as little as one
// would. It returns how many cells have changed in all.
func (r *Runner) liftShips(s *soup) (activity int) {
	const mostChanges = 24
	now, before := s.cells(), s.earlier()
	for x, y := range s.awake.all() {
		block, old := &now[x].Blocks[y], &before[x].Blocks[y]
		changes := 0
		for i, rows := range block {
			changes += bits.OnesCount64(rows ^ old[i])
		}
		if activity += changes; changes == 0 || changes > mostChanges {
			continue
		}
		for i, rows := range block {
			if born := rows &^ old[i]; born != 0 {
				bit := bits.TrailingZeros64(born)
				r.liftShipAt(s, point{x*side + bit%32 - firstBit, y*side + 2*i + bit/32})
				break
			}
		}
	}
	return activity
}

func (s *soup) seemsRegular() bool {
	count := len(s.activity)
	return count > regularReviews &&
		bytes.Contains(s.activity[max(count-regularReviews-longestLag, 0):count-1], s.activity[count-regularReviews:])
}
