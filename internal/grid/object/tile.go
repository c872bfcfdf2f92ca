package object

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// LargestCluster is the most cells, of both generations, that are held as a list.
// A larger cluster, or one that goes round a torus to meet itself, comes in [Piece]s.
const LargestCluster = 1 << 14

// A Cluster is what a brief run shows of some linked cells.
type Cluster struct {
	Home     plane.Point // its first live cell in the grid's reading order, by which it is known
	Objects  []Object    // overwritten for the next cluster
	Restless bool        // [Finder.Grow] may find more
}

// Open starts on one tile of a world, whose corner is that of a square.
func (f *Finder) Open(world World, tile plane.Rect) {
	f.reset(world, tile)
	f.stepper.bounds = f.bounds
}

// Crowded reports whether so many squares are held that the tile should be opened afresh.
func (f *Finder) Crowded() bool { return len(f.squares) > 1024 }

// Scan visits the clusters whose Home is in the tile, and returns the tile's pieces of larger ones.
func (f *Finder) Scan(visit func(Cluster)) (pieces []Piece) {
	for corner := range f.world.Corners(f.tile) {
		q := f.stepped(corner)
		for y := range side {
			for {
				start := word{q, y, q.unmarked(inCluster, y) &^ q.marks[inPiece][y]}
				if start.bits == 0 {
					break
				}
				if !f.floodCluster(start) || !f.visitCluster(visit) {
					f.unmark(0)
					pieces = append(pieces, f.pieceAt(start))
				}
				f.words = f.words[:0]
			}
		}
	}
	return pieces
}

// floodCluster reports whether it has found the whole of a cluster.
func (f *Finder) floodCluster(start word) bool {
	const usual = 256
	if f.flood(inCluster, start, usual) {
		return true
	}
	// On a thin torus most clusters meet themselves, and would be followed a long way.
	if f.cells = shapeOf(f.cells, f.words); len(f.cells) > 0 {
		if _, _, distinct := f.homeOf(f.cells); !distinct {
			return false
		}
	}
	f.unmark(0)
	return f.flood(inCluster, start, LargestCluster)
}

// visitCluster visits what the last flood found, if it belongs to the tile. It
// returns false if that has some cell of the grid twice.
func (f *Finder) visitCluster(visit func(Cluster)) bool {
	box := boxOf(f.words)
	inside := holds(f.tile, box)
	var c Cluster
	if !inside {
		f.cells = shapeOf(f.cells, f.words)
		home, here, distinct := f.homeOf(f.cells)
		if c.Home = home; !distinct || !here || !f.tile.Contains(home) {
			return distinct
		}
	}
	b := f.behaviourOf(f.words, box)
	if inside {
		c.Home = sum(b.first, cornerOf(box))
	}
	f.objects = appendMoved(f.objects[:0], b.objects, cornerOf(box))
	c.Objects, c.Restless = f.objects, b.isWorthGrowing()
	visit(c)
	return true
}

// homeOf returns the first of some cells in the grid's reading order, whether they
// have it in its own place and not in a copy of the grid, and whether none is there twice.
func (f *Finder) homeOf(cells Shape) (home plane.Point, here, distinct bool) {
	if f.world == nil || !slices.ContainsFunc(cells, func(c plane.Point) bool { return f.world.Home(c) != c }) {
		return cells[0], true, true
	}
	homes := make(Shape, len(cells))
	for i, c := range cells {
		homes[i] = f.world.Home(c)
	}
	homes = ShapeOf(homes)
	_, here = cells.find(homes[0])
	return homes[0], here, len(homes) == len(cells)
}
