package dense

import (
	"image"
	"math"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// The cost model's unit is the time to step a byte of a board once. Its
// constants were measured; they need only be right within a factor of two.

// unitsPerMicrosecond is a slow core's speed.
func (p Problem) unitsPerMicrosecond() float64 {
	return 200 * float64(p.VectorSize) / max(p.Slowdown, 1)
}

// GenerationsPerSecond returns the generations that so many slow cores step in just under a second.
func (p Problem) GenerationsPerSecond(workers int) float64 {
	return 0.9e6 * p.unitsPerMicrosecond() * float64(workers) / (8 * float64(p.words()) * float64(p.Rows))
}

// cost estimates the time that a generation takes.
func (p Problem) cost(plan Plan) float64 {
	microsecond := p.unitsPerMicrosecond()
	rowSize, rows := float64(p.rowSize(plan)), float64(p.boardRows(plan, plan.TileHeight))
	perGeneration := rowSize*rows + 16*rowSize + 0.05*microsecond
	if p.Fields.drawsRows() {
		perGeneration += p.drawnBytes(plan) - rowSize*rows
	}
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
	if held := float64(p.heldSize(plan)); held > max(32<<20, 2*float64(p.words())*float64(p.Rows)) && p.Tile == (image.Point{}) {
		pass *= 10 // more than the quarter that cells.Footprint allows
	} else {
		pass += held * 0.0002 * microsecond / workers
	}
	return pass / float64(plan.Halo)
}

// drawnBytes estimates the marks that a tile needs in a generation. Squares are drawn
// whole, and two vectors of them at a time, but only as far out as the halo still matters.
func (p Problem) drawnBytes(plan Plan) float64 {
	size, rows := 8*plan.TileWords, integer.RoundUp(p.Rows, chance.Side)
	if size > p.VectorSize {
		size = integer.RoundUp(size, 2*p.VectorSize)
	}
	if !p.spansWidth(plan) {
		size = integer.RoundUp(p.rowSize(plan), 2*p.VectorSize) + p.VectorSize
	}
	if !p.spansHeight(plan) {
		rows = plan.TileHeight + plan.Halo + chance.Side
	}
	return float64(size) * float64(rows)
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

// Cost estimates the time that Step and Commit take for the tile of an area.
func Cost(grid *cells.Grid, area image.Rectangle, halo, generations int) stepper.Cost {
	const onAndOff, perRow, perGeneration = 5, 48, 2000 // in generations, and in cells
	p, plan := planOf(grid, area, halo)
	cells := (8*p.rowSize(plan)+perRow)*(p.boardRows(plan, area.Dy())+kernel.RowMultiple) + perGeneration
	return stepper.Cost(cells) * stepper.Cost(generations+onAndOff)
}
