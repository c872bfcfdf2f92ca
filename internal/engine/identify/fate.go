package identify

import (
	"math"
	"math/big"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// mostInPeriod bounds the cells of all phases of a pattern that is named, or separated, as a whole.
const mostInPeriod = 1 << 22

// fateOf describes a pattern that has just settled. The period is 0 if its objects drift apart.
func (q *inquiry) fateOf(p plane.Plane, objects []object.Object, period int, move plane.Point) Fate {
	fate := Fate{Kind: Settles, Proved: true, SettledAt: &p.Generation, Generation: p.Generation, Population: p.Population()}
	if objects != nil {
		fate.Objects = census.RowsOf(p.Rule, objects)
	}
	moves := move != plane.Point{}
	switch {
	case p.Population() == plane.Count{}:
		fate.Kind = Dies
		return fate
	case period == 0:
		return fate
	case p.Generation > q.looks[0].Generation:
	case moves:
		fate.Kind = Spaceship
	case period > 1:
		fate.Kind = Oscillator
	default:
		fate.Kind = StillLife
	}
	fate.Period, fate.DX, fate.DY = period, &move.X, &move.Y
	if fate.Kind != Settles && fitsInMemory(p, period) {
		fate.Apgcode = apgcode.Encode(q.stepper.Phases(cellsOf(p), period), moves)
	}
	return fate
}

// separate returns the objects of a pattern that recurs, or nil if that would take too much.
func (q *inquiry) separate(p plane.Plane, period int) []object.Object {
	if !fitsInMemory(p, period) {
		return nil
	}
	return q.finder.Separate(cellsOf(p), period)
}

func fitsInMemory(p plane.Plane, period int) bool {
	return p.Population().Float64()*float64(period) <= mostInPeriod
}

// commonCourse returns the period and move with which objects recur together. The
// period is 0 if they never do, or if it is too long to be a number here.
func commonCourse(objects []object.Object) (period int, move plane.Point) {
	if len(objects) == 0 {
		return 0, move
	}
	first, common := objects[0], big.NewInt(1)
	for _, o := range objects {
		own, firsts := int64(o.Kind.Period), int64(first.Kind.Period)
		if o.Move.X*firsts != first.Move.X*own || o.Move.Y*firsts != first.Move.Y*own {
			return 0, move
		}
		divisor := new(big.Int).GCD(nil, nil, common, big.NewInt(own))
		common.Mul(common, big.NewInt(own/divisor.Int64()))
	}
	if common.Cmp(big.NewInt(math.MaxInt)) > 0 {
		return 0, move
	}
	times := common.Int64() / int64(first.Kind.Period)
	return int(common.Int64()), plane.Point{X: times * first.Move.X, Y: times * first.Move.Y}
}
