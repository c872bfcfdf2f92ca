package object

import (
	"iter"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A World is a pattern that a finder reads as it needs it. The corner of a square
// has coordinates that are multiples of 64.
type World interface {
	// Read fills an empty square. Beyond a grid's edges lies whatever they are joined to.
	Read(corner plane.Point, into *plane.Square)
	// Corners yields those of a tile's squares that may have live cells.
	Corners(tile plane.Rect) iter.Seq[plane.Point]
	// Home returns the cell of the grid that is seen at some place.
	Home(cell plane.Point) plane.Point
	// Bounds returns the grid's rectangle if its edges are dead, and otherwise the empty rectangle.
	Bounds() plane.Rect
}

// A layer is a kind of mark that floods leave on cells.
type layer int

const (
	inCluster layer = iota
	inPiece         // cells outside the tile have this mark from the start
	layers
)

type square struct {
	corner      plane.Point
	cells, next plane.Square
	marks       [layers]plane.Square
	stepped     bool          // next is valid
	around      [3][3]*square // those that have been needed, all stepped
}

// A sheet has the squares that have been read, and their next generation.
type sheet struct {
	rule    squareRule
	corners bool  // cells at opposite corners of a neighbourhood are linked
	world   World // nil if all cells were given in advance
	tile    plane.Rect
	bounds  plane.Rect
	index   map[plane.Point]*square
	squares []*square // those beyond its length are for reuse
	words   []word    // what floods have found
}

var blank plane.Square

func (s *sheet) reset(world World, tile plane.Rect) {
	s.world, s.tile, s.bounds = world, tile, plane.Rect{}
	if world != nil {
		s.bounds = world.Bounds()
	}
	clear(s.index)
	s.squares, s.words = s.squares[:0], s.words[:0]
}

func cornerAt(cell plane.Point) plane.Point {
	return plane.Point{X: cell.X &^ (side - 1), Y: cell.Y &^ (side - 1)}
}

// load returns a square, of which only the cells need be valid.
func (s *sheet) load(corner plane.Point) *square {
	if q := s.index[corner]; q != nil {
		return q
	}
	count := len(s.squares)
	if count < cap(s.squares) && s.squares[:count+1][count] != nil {
		s.squares = s.squares[:count+1]
	} else {
		s.squares = append(s.squares, new(square))
	}
	q := s.squares[count]
	q.corner, q.cells, q.stepped = corner, blank, false
	if s.index[corner] = q; s.world != nil {
		s.world.Read(corner, &q.cells)
	}
	return q
}

// stepped returns a square that is ready for floods.
func (s *sheet) stepped(corner plane.Point) *square {
	q := s.load(corner)
	if q.stepped {
		return q
	}
	s.step(&q.next, corner, s.cellsAt)
	q.stepped, q.around, q.marks[inCluster] = true, [3][3]*square{1: {1: q}}, blank
	if s.world != nil {
		columns := columnsIn(s.tile, corner.X)
		for y := range q.marks[inPiece] {
			q.marks[inPiece][y] = ^(columns & rowIn(s.tile, corner.Y+int64(y)))
		}
	}
	return q
}

func (s *sheet) cellsAt(corner plane.Point) *plane.Square {
	if q := s.index[corner]; q != nil {
		return &q.cells
	} else if s.world == nil {
		return &blank
	}
	return &s.load(corner).cells
}

func (s *sheet) nextAt(corner plane.Point) *plane.Square { return &s.stepped(corner).next }

// step writes one square of the generation after that which at gives.
func (s *sheet) step(next *plane.Square, corner plane.Point, at func(plane.Point) *plane.Square) {
	var nine [3][3]*plane.Square
	for row := range int64(3) {
		for column := range int64(3) {
			nine[row][column] = at(plane.Point{X: corner.X + side*(column-1), Y: corner.Y + side*(row-1)})
		}
	}
	s.rule.step(next, &nine)
	if !s.bounds.IsEmpty() {
		columns := columnsIn(s.bounds, corner.X)
		for y := range next {
			next[y] &= columns & rowIn(s.bounds, corner.Y+int64(y))
		}
	}
}

// beside returns a neighbouring square, or q itself for row 1 and column 1.
func (s *sheet) beside(q *square, row, column int) *square {
	if q.around[row][column] == nil {
		q.around[row][column] = s.stepped(sum(q.corner, plane.Point{X: side * int64(column-1), Y: side * int64(row-1)}))
	}
	return q.around[row][column]
}

// columnsIn has bit i set if a rectangle has column x+i.
func columnsIn(r plane.Rect, x int64) uint64 {
	before := func(end int64) uint64 { return 1<<min(max(end-x, 0), side) - 1 }
	return before(r.X+r.Width) &^ before(r.X)
}

// rowIn is all ones if a rectangle has row y, and otherwise zero.
func rowIn(r plane.Rect, y int64) uint64 {
	if y < r.Y || y >= r.Y+r.Height {
		return 0
	}
	return ^uint64(0)
}
