package identify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// A pattern is searched for objects only if it has at most mostCells. Before the last
	// look, one whose population has no cycle must have at most mostBoiling.
	mostCells, mostBoiling = 1 << 22, 1 << 14
	// bytesPerCell is about what that search takes.
	bytesPerCell = 128
	// mostPairs bounds the approaches of objects that are worked out.
	mostPairs = 1 << 28
	// mostEffort is shared among the restless clusters at one look.
	mostEffort, hastyEffort = 1 << 24, 1 << 20
	// The late looks are 2^15, 2^20, 2^25 and so on generations from the start.
	firstLateLook, lateLookEvery = 10, 5
	// mostMultiples of the population's period are tried as the pattern's.
	mostMultiples = 64
)

// An ending is how a pattern goes on for ever.
type ending struct {
	// holdsAt reports whether the pattern already went so from an earlier generation.
	holdsAt func(p plane.Plane) (bool, error)
	// describe gives the fate, from the first such generation.
	describe func(p plane.Plane) Fate
}

// settle returns the pattern's fate if it can show that it has settled by now.
func (q *inquiry) settle(ctx context.Context, now plane.Plane, seen trend, isLast bool) (fate Fate, settled bool, err error) {
	population, _ := now.Population().Int64()
	if population > mostCells || seen.growth != 0 || population > mostBoiling && !seen.isLevel() && !isLast {
		return Fate{}, false, nil
	}
	if population*bytesPerCell > memory.ForEngine(0) {
		return Fate{}, false, fmt.Errorf("%w: its %d cells are too many to search for objects", plane.ErrMemory, population)
	}
	cells := cellsOf(now)
	end := q.asObjects(now.Generation, cells, q.effortFor(now, seen, isLast))
	if end == nil && seen.isLevel() {
		end, err = q.asWhole(ctx, now, cells, seen.period)
	}
	if end == nil || err != nil {
		return Fate{}, false, err
	}
	first, err := q.bisect(ctx, end)
	if err != nil {
		return Fate{}, false, err
	}
	return end.describe(first), true, nil
}

// bisect returns the first generation at which an ending holds, as it does at the last look.
func (q *inquiry) bisect(ctx context.Context, end *ending) (plane.Plane, error) {
	late := q.looks[len(q.looks)-1]
	for _, early := range slices.Backward(q.looks[:len(q.looks)-1]) {
		holds, err := end.holdsAt(early)
		if holds {
			late = early
		}
		for err == nil && late.Generation-early.Generation > 1 {
			var middle plane.Plane
			if middle, err = q.run(ctx, early, early.Generation+(late.Generation-early.Generation)/2); err != nil {
				break
			}
			var there bool
			if there, err = end.holdsAt(middle); there {
				late = middle
			} else {
				early = middle
			}
		}
		if !holds || err != nil {
			return late, err
		}
	}
	return late, nil
}

// asWhole returns the ending of cells that all recur together, or nil. It finds
// the oscillators and spaceships that are too large for the finder.
func (q *inquiry) asWhole(ctx context.Context, now plane.Plane, cells object.Shape, populationPeriod int) (*ending, error) {
	recursAs := func(p plane.Plane, cells object.Shape) (plane.Point, bool) {
		if !hasSoMany(p, cells) {
			return plane.Point{}, false
		}
		return cellsOf(p).MoveFrom(cells)
	}
	longest := min(mostMultiples*int64(populationPeriod), now.Generation-q.looks[0].Generation, math.MaxInt64-now.Generation)
	for later, period := now, int64(populationPeriod); period <= longest; period += int64(populationPeriod) {
		var err error
		if later, err = q.run(ctx, later, now.Generation+period); err != nil {
			return nil, err
		}
		if move, recurs := recursAs(later, cells); recurs {
			return &ending{
				holdsAt: func(p plane.Plane) (bool, error) {
					later, err := q.run(ctx, p, p.Generation+period)
					if err != nil || p.Population() != later.Population() {
						return false, err
					}
					_, recurs := recursAs(later, cellsOf(p))
					return recurs, nil
				},
				describe: func(p plane.Plane) Fate { return q.fateOf(p, q.separate(p, int(period)), int(period), move) },
			}, nil
		}
	}
	return nil, nil
}

func hasSoMany(p plane.Plane, cells object.Shape) bool {
	return p.Population() == plane.Count{Low: uint64(len(cells))}
}

func cellsOf(p plane.Plane) object.Shape {
	population, _ := p.Population().Int64()
	cells := make(object.Shape, 0, population)
	for run := range p.Runs(plane.Everywhere()) {
		for i := range run.Length {
			cells = append(cells, plane.Point{X: run.X + i, Y: run.Y})
		}
	}
	return cells
}
