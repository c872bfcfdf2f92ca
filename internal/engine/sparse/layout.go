package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	side = kernel.BlockSide
	ring = blockstep.Ring
	// The sides of tiles, in cells. A smaller one would be mostly halo.
	longestSide  = (kernel.BlocksAcross - 2*ring) * side
	shortestSide = 576
)

// A layout cuts a band into tiles, numbered along the rows. The ghost rows that
// hold other ranks' cells make two more rows of tiles, which are never stepped.
type layout struct {
	grid         *cells.Grid
	halo         int
	across, down cut
}

func haloOf(grid *cells.Grid) int { return grid.DeepestHalo() / Step * Step }

// layoutOf makes tiles as large as leaves each worker a few.
func layoutOf(grid *cells.Grid, workers int) layout {
	l := layout{grid: grid, halo: haloOf(grid)}
	for longest := longestSide; longest >= shortestSide; longest -= 192 {
		l.across, l.down = cutOf(grid.Width(), 64, longest), cutOf(grid.Rows(), side, longest)
		if workers == 1 || l.ownTiles() >= 4*workers {
			break
		}
	}
	return l
}

func (l *layout) ownTiles() int { return l.across.parts * l.down.parts }

func (l *layout) ghostTiles() int {
	if l.grid.Ghosts() == 0 {
		return 0
	}
	return 2 * l.across.parts
}

// area returns the cells of a tile.
func (l *layout) area(tile int) image.Rectangle {
	column, row := tile%l.across.parts, tile/l.across.parts
	top, bottom := l.rowsOf(row)
	return image.Rect(l.across.start(column), top, l.across.start(column+1), bottom)
}

func (l *layout) rowsOf(row int) (top, bottom int) {
	switch row - l.down.parts {
	case 0:
		return -l.halo, 0
	case 1:
		return l.grid.Rows(), l.grid.Rows() + l.halo
	}
	return l.down.start(row), l.down.start(row + 1)
}

func (l *layout) rowAt(y int) int {
	switch {
	case y < 0:
		return l.down.parts
	case y >= l.grid.Rows():
		return l.down.parts + 1
	}
	return l.down.partAt(y)
}

// A cut divides a length into parts that are whole units, as evenly as it can.
type cut struct{ length, unit, units, parts int }

func cutOf(length, unit, longest int) cut {
	units := integer.CeilDiv(length, unit)
	return cut{length, unit, units, integer.CeilDiv(units, longest/unit)}
}

func (c *cut) start(part int) int {
	return int(min(int64(c.length), int64(part)*int64(c.units)/int64(c.parts)*int64(c.unit)))
}

func (c *cut) partAt(at int) int {
	return int((int64(at/c.unit+1)*int64(c.parts) - 1) / int64(c.units))
}
