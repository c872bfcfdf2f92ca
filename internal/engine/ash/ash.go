// Package ash runs small soups to their end on the infinite plane, many at once.
//
// Each soup has an arena of blocks. A step is four generations, and computes only
// the blocks near a cell that the last step changed. The blocks of all soups share
// the kernel's lanes, and a soup that ends makes room for the next.
//
// A small spaceship would keep blocks awake for ever. So it is lifted out of the
// arena, and flies by arithmetic. That is exact: it is lifted only if it can never
// meet another such flight, and it is put back before any live cell can affect it.
//
// A soup has settled when no block is awake and every flight has left, for then
// every period divides four. If it goes on changing in a regular way, it has settled
// once package object sees all its parts recur, and proves that they never meet.
//
// What becomes of a soup depends on nothing but its cells and the rule.
package ash

import (
	"context"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// An Outcome says how the work on a soup ended.
type Outcome int

const (
	running Outcome = iota
	// Settled means that it is proved to be objects that never meet.
	Settled
	// Exploded means that it had more than [MostCells].
	Exploded
	// Unfinished means that it reached the rim of its arena, or had all the work that a soup may have.
	Unfinished
)

// MostCells is the population beyond which a soup is not followed.
const MostCells = 1 << 16

// A Result is what became of a soup.
type Result struct {
	Soup    int64
	Outcome Outcome
	// If it has settled: a generation by which it had, and the apgcode of each object.
	By    int64
	Codes []string
}

// A Feed supplies soups and takes their results, in another order. The runner does
// not keep the cells, and overwrites the codes.
type Feed interface {
	// Next returns a soup's number and its cells, which must fit in a square of 1024.
	Next() (soup int64, cells []plane.Point, ok bool)
	Done(Result) error
}

// together is how many soups are run at once: enough to fill the lanes, and few enough for the cache.
const together = 12

// A Runner is one worker's scratch space.
type Runner struct {
	rule    rule.Rule
	board   *kernel.Board
	arenas  *kernel.Arenas
	soups   [together]soup
	now     int // the copy of the arenas that is up to date
	queue   queue
	stepper *object.Stepper
	finder  *object.Finder
	ships   map[uint64]*ship
	codes   []string
}

// New returns a runner, or the error of [object.Check]. It must be closed.
func New(k *kernel.Kernel, r rule.Rule) (*Runner, error) { return newRunner(k, r, together) }

// newRunner gives arenas to only so many of the soups.
func newRunner(k *kernel.Kernel, r rule.Rule, soups int) (*Runner, error) {
	finder, err := object.NewFinder(r)
	if err != nil {
		return nil, err
	}
	runner := &Runner{
		rule: r, board: k.NewBoard(r), arenas: kernel.NewArenas(soups),
		stepper: object.NewStepper(r.Table()), finder: finder, ships: map[uint64]*ship{},
	}
	for i := range soups {
		s := &runner.soups[i]
		s.copies, s.offset = runner.arenas.At(i)
		s.now = &runner.now
	}
	return runner, nil
}

// Close gives up the runner's board.
func (r *Runner) Close() { r.board.Release() }

// Run works until the feed has no more soups, and all that it gave are done.
// After an error the runner is of no more use.
func (r *Runner) Run(ctx context.Context, feed Feed) error {
	for {
		r.queue.reset()
		for i := range r.soups {
			if err := r.queueStep(ctx, &r.soups[i], feed); err != nil {
				return err
			}
		}
		if r.queue.count == 0 {
			return nil
		}
		r.step()
	}
}

// queueStep queues the next step of an arena's soup, or of a new one if that has ended.
func (r *Runner) queueStep(ctx context.Context, s *soup, feed Feed) error {
	for {
		if !s.busy || s.steps%reviewEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		if !s.busy {
			number, cells, ok := feed.Next()
			if !ok {
				return nil
			}
			s.start(number, cells)
		}
		result := r.examine(s)
		if result.Outcome == running {
			r.queue.add(s)
			return nil
		}
		s.end()
		result.Soup = s.number
		if err := feed.Done(result); err != nil {
			return err
		}
	}
}
