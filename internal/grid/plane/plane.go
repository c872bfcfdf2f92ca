// Package plane holds patterns on the infinite plane, in memory that follows their
// content. It is what engines, files and pictures hand to one another.
//
// A pattern is a quadtree in which equal squares are one [Node], so a billion
// copies of a glider cost little more than one. A [Plane] never changes: copying
// the value keeps a generation, and any number of goroutines may read it. Make one
// from cells with a [Builder], or from nodes with an [Assembler].
//
// Coordinates are Golly's: x grows to the east and y to the south. So is the place
// of the tree, which lets a Macrocell file be taken node for node. The four
// quadrants of the root meet at the corner that these cells share:
//
//	(-1, 0) | (0, 0)
//	--------+-------
//	(-1, 1) | (0, 1)
//
// The top left cell of any other node thus has an x that is a multiple of its
// side, and a y that is one more than a multiple.
package plane

import (
	"errors"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

const (
	// Limit is the greatest distance of a live cell from either axis.
	Limit = 1 << 60
	// MaxLevel is the level of the least root that holds all such cells.
	MaxLevel = 62
	// MinRootLevel makes a root's quadrants whole [Square]s.
	MinRootLevel = SquareLevel + 1
)

// ErrRange marks a pattern with a cell beyond [Limit].
var ErrRange = exit.Input(errors.New("the pattern passes the limit of the plane's coordinates, 2^60 cells from either axis"))

// A Plane is a pattern at some generation of some rule. The zero Plane has no live cell.
type Plane struct {
	Rule       rule.Rule
	Generation int64
	root       Node
}

// Root returns the least node about the centre, of at least [MinRootLevel], that
// holds every live cell, and where its top left cell is.
func (p Plane) Root() (root Node, corner Point) {
	if root = p.root; root.IsEmpty() {
		root = Empty(MinRootLevel)
	}
	return root, cornerOfRoot(root.Level())
}

func cornerOfRoot(level int) Point {
	half := int64(1) << (level - 1)
	return Point{-half, 1 - half}
}

// Population returns the number of live cells, which is stored.
func (p Plane) Population() Count { return p.root.Population() }

// Alive reports whether a cell is alive.
func (p Plane) Alive(x, y int64) bool {
	root, _ := p.Root()
	return root.find(Point{x, y}, LeafLevel).Bits()>>((y-1)&7*8+x&7)&1 != 0
}

// find returns the node of some level that holds a cell, given a root.
func (n Node) find(cell Point, level int) Node {
	corner := cornerOfRoot(n.Level())
	if !n.Rect(corner).Contains(cell) {
		return Empty(level)
	}
	x, y := cell.X-corner.X, cell.Y-corner.Y
	for n.Level() > level {
		bit := n.Level() - 1
		n = n.Quadrant(int(y>>bit&1*2 + x>>bit&1))
	}
	return n
}
