package dense

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Plan says how a band is cut into tiles. All are of one size, but for those
// in the last column and the last row.
type Plan struct {
	Workers    int // those that are worth using
	Halo       int // generations in a pass
	TileWords  int // a tile's width, in 64-bit words
	TileHeight int
	Fields     *Fields // those of the problem
}

// A Problem is what a plan depends on.
type Problem struct {
	Width, Rows int
	Edges       edge.Topology
	Ghosts      int         // see cells.Grid.Ghosts
	DeepestHalo int         // see cells.Grid.DeepestHalo; 0 for no limit
	Workers     int         // the most to use
	Halo        int         // 0 to have it chosen
	Tile        image.Point // in cells; zero to have it chosen
	Slowdown    float64     // see kernel.Kernel.Slowdown; 0 for 1
	Fields      *Fields     // nil without chance
	VectorSize  int
	CacheSize   int // the bytes that a tile may take
}

const (
	// longPass is the longest pass of a torus that is one tile, and so has no halo.
	longPass = 1024
	// leastTileWords leaves room for the words that neighbours read.
	leastTileWords = 4
	widestRow      = kernel.WidestLine
	// widestCachedRow keeps the rows that a loop is working on in the L1 cache.
	widestCachedRow = 768
)

// Choose returns the plan that the cost model expects to be fastest.
func Choose(p Problem) (plan Plan) {
	if p.Tile != (image.Point{}) {
		plan = p.force()
	} else {
		plan = p.cheapest()
	}
	plan.Fields = p.Fields
	return plan
}

func (p Problem) cheapest() Plan {
	best, bestCost := Plan{}, math.Inf(1)
	consider := func(plan Plan) {
		if cost := p.cost(plan); cost < bestCost {
			best, bestCost = plan, cost
		}
	}
	whole := Plan{Workers: 1, Halo: p.passOfOneTile(), TileWords: p.words(), TileHeight: p.Rows}
	if p.spansWidth(whole) && p.fitsWithoutHalo(whole) && p.rowSize(whole) <= widestRow {
		consider(whole)
		if p.Workers == 1 {
			return best
		}
	}
	for workers := p.Workers; workers >= 1; workers = workers * 3 / 4 {
		for _, halo := range p.halos(workers) {
			for _, words := range p.widths() {
				p.eachHeight(Plan{Workers: workers, Halo: halo, TileWords: words}, consider)
			}
		}
	}
	columns, rows := p.shape(best)
	best.Workers = min(best.Workers, columns*rows)
	return best
}

// passOfOneTile is the pass of a torus that needs no halo. A pass cannot be stopped
// halfway, so under a slow rule it is cut to take less than a second.
func (p Problem) passOfOneTile() int {
	if p.Halo > 0 {
		return min(p.Halo, longPass)
	}
	generations := longPass
	for generations > 1 && float64(generations) > p.GenerationsPerSecond(1) {
		generations /= 2
	}
	return generations
}

// ShortestPass returns the fewest generations that repay moving cells to a board and back.
func (p Problem) ShortestPass() int {
	return int(max(1, min(32, max(16, float64(p.VectorSize))/max(p.Slowdown/2, 1))))
}

// halos lists the depths to consider. Powers of two keep passes in step with
// the generations at which the torus is checked for repeats.
func (p Problem) halos(workers int) (depths []int) {
	deepest := cmp.Or(p.DeepestHalo, cells.MaxHalo)
	if p.Halo > 0 {
		return []int{min(p.Halo, deepest)}
	}
	// These passes too should take under a second, unless the torus is so large
	// that they would then spend most of their time on memory traffic.
	deepest = int(min(float64(deepest), max(float64(p.ShortestPass()), p.GenerationsPerSecond(workers))))
	for depth := 1; depth <= deepest; depth *= 2 {
		depths = append(depths, depth)
	}
	return depths[max(0, len(depths)-5):]
}

// widths lists the tile widths to consider: the torus's own, those whose rows
// are whole vectors with their halos, and even cuts into as many columns.
func (p Problem) widths() (widths []int) {
	words := p.words()
	widths = append(widths, words)
	for aligned := 6; aligned < words && 8*aligned <= widestRow; aligned += 8 {
		widths = append(widths, p.widthNear(aligned), p.widthNear(integer.CeilDiv(words, integer.CeilDiv(words, aligned))))
	}
	return slices.DeleteFunc(widths, func(width int) bool { return 8*width > widestRow })
}

// widthNear widens a tile until neither it nor the last one is too narrow.
func (p Problem) widthNear(width int) int {
	words := p.words()
	for width < words && (width < leastTileWords || words%width != 0 && words%width < leastTileWords) {
		width++
	}
	return min(width, words)
}

// eachHeight tries the tallest tiles that fit the cache, and the next few
// heights that share out evenly among the workers.
func (p Problem) eachHeight(plan Plan, consider func(Plan)) {
	most := p.mostRows(p.rowSize(plan))
	plan.TileHeight = p.Rows
	if p.fitsWithoutHalo(plan) {
		consider(plan)
	}
	tallest := most - 2*plan.Halo
	if tallest < 1 {
		return
	}
	columns, fewest := integer.CeilDiv(p.words(), plan.TileWords), integer.CeilDiv(p.Rows, tallest)
	try := func(rows int) {
		plan.TileHeight = min(p.Rows, integer.RoundUp(integer.CeilDiv(p.Rows, rows)+2*plan.Halo, kernel.RowMultiple)-2*plan.Halo)
		consider(plan)
	}
	try(fewest)
	rounds := integer.CeilDiv(fewest*columns, plan.Workers)
	for _, rounds := range []int{rounds, rounds + 1, 2 * rounds} {
		try(max(fewest, rounds*plan.Workers/columns))
	}
}
