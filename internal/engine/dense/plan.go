package dense

import (
	"cmp"
	"math"
	"slices"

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
}

// A Problem is what a plan depends on.
type Problem struct {
	Width, Rows int
	Edges       edge.Topology
	Ghosts      int     // see cells.Grid.Ghosts
	DeepestHalo int     // see cells.Grid.DeepestHalo; 0 for no limit
	Workers     int     // the most to use
	Halo        int     // 0 to have it chosen
	Slowdown    float64 // see kernel.Kernel.Slowdown; 0 for 1
	VectorSize  int
	CacheSize   int // the bytes that a tile may take
}

// The cost model's unit is the time to step a byte of a board once. Its
// constants were measured; they need only be right within a factor of two.
const (
	// longPass is the pass of a torus that is one tile, and so has no halo.
	longPass = 1024
	// leastTileWords leaves room for the words that neighbours read.
	leastTileWords = 4
	widestRow      = kernel.WidestLine
	// widestCachedRow keeps the rows that a loop is working on in the L1 cache.
	widestCachedRow = 768
)

// unitsPerMicrosecond is a slow core's speed.
func (p Problem) unitsPerMicrosecond() float64 {
	return 200 * float64(p.VectorSize) / max(p.Slowdown, 1)
}

// Choose returns the plan that the cost model expects to be fastest.
func Choose(p Problem) Plan {
	best, bestCost := Plan{}, math.Inf(1)
	consider := func(plan Plan) {
		if cost := p.cost(plan); cost < bestCost {
			best, bestCost = plan, cost
		}
	}
	whole := Plan{Workers: 1, Halo: longPass, TileWords: p.words(), TileHeight: p.Rows}
	if p.Halo > 0 {
		whole.Halo = min(p.Halo, longPass)
	}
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

// halos lists the depths to consider. Powers of two keep passes in step with
// the generations at which the torus is checked for repeats.
func (p Problem) halos(workers int) (depths []int) {
	deepest := cmp.Or(p.DeepestHalo, cells.MaxHalo)
	if p.Halo > 0 {
		return []int{min(p.Halo, deepest)}
	}
	// A pass cannot be stopped halfway, so it should take under a second. On a
	// huge torus that would leave memory traffic most of the time, and speed wins.
	shallowest := max(1, min(32, max(16, float64(p.VectorSize))/max(p.Slowdown/2, 1)))
	deepest = int(min(float64(deepest), max(shallowest, p.GenerationsPerSecond(workers))))
	for depth := 1; depth <= deepest; depth *= 2 {
		depths = append(depths, depth)
	}
	return depths[max(0, len(depths)-5):]
}

// GenerationsPerSecond returns the generations that so many slow cores step in just under a second.
func (p Problem) GenerationsPerSecond(workers int) float64 {
	return 0.9e6 * p.unitsPerMicrosecond() * float64(workers) / (8 * float64(p.words()) * float64(p.Rows))
}

// widths lists the tile widths to consider: the torus's own, those whose rows
// are whole vectors with their halos, and even cuts into as many columns.
func (p Problem) widths() (widths []int) {
	words := p.words()
	widths = append(widths, words)
	for aligned := 6; aligned < words && 8*aligned <= widestRow; aligned += 8 {
		widths = append(widths, p.widthNear(aligned), p.widthNear(ceilDiv(words, ceilDiv(words, aligned))))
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
	columns, fewest := ceilDiv(p.words(), plan.TileWords), ceilDiv(p.Rows, tallest)
	try := func(rows int) {
		plan.TileHeight = min(p.Rows, roundUp(ceilDiv(p.Rows, rows)+2*plan.Halo, kernel.RowMultiple)-2*plan.Halo)
		consider(plan)
	}
	try(fewest)
	rounds := ceilDiv(fewest*columns, plan.Workers)
	for _, rounds := range []int{rounds, rounds + 1, 2 * rounds} {
		try(max(fewest, rounds*plan.Workers/columns))
	}
}

// cost estimates the time that a generation takes.
func (p Problem) cost(plan Plan) float64 {
	microsecond := p.unitsPerMicrosecond()
	rowSize, rows := float64(p.rowSize(plan)), float64(p.boardRows(plan, plan.TileHeight))
	perGeneration := rowSize*rows + 16*rowSize + 0.05*microsecond
	if p.rowSize(plan)%p.VectorSize != 0 {
		perGeneration *= 1.05 // loads that straddle cache lines
	}
	if p.rowSize(plan) > widestCachedRow {
		perGeneration *= 1.15
	}
	if p.spansWidth(plan) {
		perGeneration += rows * 0.0002 * microsecond
	}
	perRow := 0.008 * microsecond
	if !p.spansWidth(plan) {
		perRow *= 12 // the rim's columns go word by word
	}
	onAndOff := rows * (1.5*rowSize + 0.0001*microsecond*rowSize + perRow)
	perTile := float64(plan.Halo)*perGeneration + onAndOff

	columns, tileRows := p.shape(plan)
	tiles, workers := float64(columns)*float64(tileRows), float64(plan.Workers)
	fill := float64(p.words()) / float64(columns*plan.TileWords) * float64(p.Rows) / float64(tileRows*plan.TileHeight)
	rounds, meeting := tiles*fill/workers, 0.0
	if plan.Workers > 1 {
		// Whoever finishes first has nothing to take once the last tiles are taken.
		rounds = max(rounds+0.25, min(math.Ceil(tiles/workers), rounds+1))
		meeting = (20 + 0.2*workers) * microsecond // with rims moving between caches
	}
	pass := rounds*perTile + meeting
	if held := float64(p.heldSize(plan)); held > max(32<<20, 2*float64(p.words())*float64(p.Rows)) {
		pass *= 10 // more than the quarter that cells.Footprint allows
	} else {
		pass += held * 0.0002 * microsecond / workers
	}
	return pass / float64(plan.Halo)
}

func (p Problem) words() int { return ceilDiv(p.Width, 64) }

func (p Problem) shape(plan Plan) (columns, rows int) {
	return ceilDiv(p.words(), plan.TileWords), ceilDiv(p.Rows, plan.TileHeight)
}

// spansWidth reports whether a board holds whole rows, and so needs no halo at the sides.
func (p Problem) spansWidth(plan Plan) bool {
	return plan.TileWords == p.words() && p.Edges.StraightSides()
}

// spansHeight reports whether nobody else reads a tile's top and bottom rows.
func (p Problem) spansHeight(plan Plan) bool {
	return p.Ghosts == 0 && plan.TileHeight == p.Rows && p.Edges.StraightEnds()
}

// fillsBoard reports whether a board's top and bottom are the torus's own, so
// that it needs no halo there.
func (p Problem) fillsBoard(plan Plan) bool {
	return p.spansHeight(plan) && p.Rows%kernel.RowMultiple == 0 && p.Edges != edge.Dead
}

// hasDeadEnds reports whether a board needs only a dead row above the tile, and one below.
func (p Problem) hasDeadEnds(plan Plan) bool { return p.spansHeight(plan) && p.Edges == edge.Dead }

// fitsWithoutHalo reports whether a board can hold whole columns, for a pass of any length.
func (p Problem) fitsWithoutHalo(plan Plan) bool {
	return (p.fillsBoard(plan) || p.hasDeadEnds(plan)) && p.boardRows(plan, p.Rows) <= p.mostRows(p.rowSize(plan))
}

func (p Problem) rowSize(plan Plan) int {
	if p.spansWidth(plan) {
		return p.Width/8 + 2
	}
	return 8 * (plan.TileWords + 2)
}

func (p Problem) boardRows(plan Plan, height int) int {
	if p.fillsBoard(plan) {
		return height
	} else if p.hasDeadEnds(plan) {
		return roundUp(height+2, kernel.RowMultiple)
	}
	return roundUp(height+2*plan.Halo, kernel.RowMultiple)
}

func (p Problem) mostRows(rowSize int) int {
	return min(kernel.MostRows(rowSize), p.CacheSize/rowSize/kernel.RowMultiple*kernel.RowMultiple)
}

// heldSize estimates the bytes of all tiles' rims.
func (p Problem) heldSize(plan Plan) (size int) {
	columns, rows := p.shape(plan)
	if !p.spansHeight(plan) {
		size += rows * min(2*plan.Halo, plan.TileHeight) * 8 * p.words()
	}
	if !p.spansWidth(plan) {
		size += columns * 16 * p.Rows
	}
	return size
}

func ceilDiv(a, b int) int { return (a-1)/b + 1 }

func roundUp(a, multiple int) int { return ceilDiv(a, multiple) * multiple }
