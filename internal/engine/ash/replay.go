package ash

import (
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Replayer takes a second look at one soup at a time.
type Replayer struct{ runner *Runner }

// NewReplayer is like [New].
func NewReplayer(k *kernel.Kernel, r rule.Rule) (Replayer, error) {
	runner, err := newRunner(k, r, 1)
	return Replayer{runner}, err
}

// Close gives up the replayer's board.
func (r Replayer) Close() { r.runner.Close() }

// runAlone takes one soup to a generation or soon after, unless it ends first.
func (r *Runner) runAlone(cells []plane.Point, generation int64) *soup {
	s := &r.soups[0]
	for s.start(0, cells); int64(s.steps)*stepLength < generation && r.examine(s).Outcome == running; r.step() {
		r.queue.reset()
		r.queue.add(s)
	}
	return s
}

// SettledBy tries to prove that a soup has settled by about a generation, and says by which.
func (r Replayer) SettledBy(cells []plane.Point, about int64) (generation int64, settled bool) {
	s := r.runner.runAlone(cells, about-stepLength)
	defer s.end()
	result := r.runner.censusAwake(s)
	return result.By, result.Outcome == Settled
}

// Replay returns a soup at a generation or soon after, in some other place. It stops sooner if the soup ends.
func (r Replayer) Replay(cells []plane.Point, generation int64) (plane.Plane, error) {
	s := r.runner.runAlone(cells, generation)
	defer s.end()
	builder := plane.NewBuilder(0)
	for x, y := range s.used.all() {
		for row := y * side; row < (y+1)*side; row++ {
			builder.AddBits(int64(x*side-firstBit), int64(row), uint64(*s.cells()[x].Row(row)))
		}
	}
	for _, f := range s.flights {
		corner := f.cornerAt(s.steps)
		for y := range shipSide {
			builder.AddBits(int64(corner.x), int64(corner.y+y), f.row(y))
		}
	}
	p, err := builder.Plane()
	p.Rule, p.Generation = r.runner.rule, int64(s.steps)*stepLength
	return p, err
}
