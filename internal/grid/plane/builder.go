package plane

import (
	"cmp"
	"math/bits"
)

// mostOpenSquares bounds the squares that a builder holds as plain bits, to 8 MiB.
const mostOpenSquares = 1 << 14

// longRun is the length from which a run goes into the tree more quickly than into squares.
const longRun = 1 << 14

// A Builder makes a plane from cells, or edits one. They may come in any order,
// but reading order is the fastest. Its first error sticks, and ends its work.
type Builder struct {
	nodes    *Assembler
	root     Node
	from     Plane // gives the rule and the generation
	replaced int   // bounds the assembler's garbage

	open     map[Point]*Square // by corner; these replace what root has there
	last     *Square           // the one that was used last
	lastFrom Point

	longRuns []Run // that are yet to be added to root
}

// NewBuilder starts from an empty plane at generation 0 of B3/S23. The limit is as
// for [NewAssembler].
func NewBuilder(limit int64) *Builder {
	empty, _ := NewAssembler(limit).Plane(Empty(MinRootLevel))
	return empty.Edit(limit)
}

// Edit returns a builder that starts from a copy of the plane.
func (p Plane) Edit(limit int64) *Builder {
	b := &Builder{from: Plane{Rule: p.Rule, Generation: p.Generation}, open: map[Point]*Square{}}
	root, _ := p.Root()
	b.restart(root, limit)
	return b
}

func (b *Builder) restart(root Node, limit int64) {
	b.nodes = NewAssembler(limit)
	b.root = b.nodes.Copy(root)
	b.replaced = 0
}

// Err returns the first error, which matches [ErrMemory] or [ErrRange].
func (b *Builder) Err() error { return b.nodes.err }

// Plane returns the cells so far, at the cost of what has changed since the last
// call. The builder can go on, and the plane does not change.
func (b *Builder) Plane() (Plane, error) {
	b.flush()
	b.flushRuns()
	p, err := b.nodes.Plane(b.root)
	p.Rule, p.Generation = b.from.Rule, b.from.Generation
	return p, err
}

// Set makes a cell alive or dead.
func (b *Builder) Set(x, y int64, alive bool) {
	if cell := (Point{x, y}); alive {
		b.AddBits(x, y, 1)
	} else if cell.InRange() {
		b.flushRuns()
		*b.row(cell) &^= 1 << (x & 63)
	}
}

// AddBits makes the cell (x+i, y) alive for each bit i that is set.
func (b *Builder) AddBits(x, y int64, cells uint64) {
	if cells == 0 || !b.admits(Point{x + int64(bits.TrailingZeros64(cells)), y}, Point{x + int64(bits.Len64(cells)-1), y}) {
		return
	}
	shift := uint(x & 63)
	if west := cells << shift; west != 0 {
		*b.row(Point{x, y}) |= west
	}
	if east := cells >> (64 - shift); east != 0 {
		*b.row(Point{x + 64, y}) |= east
	}
}

// AddRun makes length cells alive, from (x, y) eastwards. A long run costs about
// as much as the tree is deep.
func (b *Builder) AddRun(x, y, length int64) {
	first, last := Point{x, y}, Point{x + min(length, 4*Limit) - 1, y}
	if length <= 0 || !b.admits(first, last) {
		return
	}
	if length > longRun {
		b.addLongRun(Run{x, y, length})
		return
	}
	for ; length > 0; x, length = x+64, length-64 {
		b.AddBits(x, y, ^uint64(0)>>(64-min(length, 64)))
	}
}

// AddSquare makes the live cells of a square alive, with its top left at corner.
// That is fastest at a [SquareCorner].
func (b *Builder) AddSquare(corner Point, s *Square) {
	if *s == (Square{}) {
		return
	}
	if corner == SquareCorner(corner) && corner.InRange() && (Point{corner.X + 63, corner.Y + 63}).InRange() {
		to := b.square(corner)
		for y, row := range s {
			to[y] |= row
		}
		return
	}
	for y, row := range s {
		b.AddBits(corner.X, corner.Y+int64(y), row)
	}
}

func (b *Builder) admits(first, last Point) bool {
	if min(first.X, first.Y, last.X) < -Limit || max(first.X, first.Y, last.X) > Limit {
		b.nodes.err = cmp.Or(b.nodes.err, ErrRange)
	}
	return b.nodes.err == nil
}

// row returns the word that holds a cell.
func (b *Builder) row(cell Point) *uint64 { return &b.square(SquareCorner(cell))[(cell.Y-1)&63] }

func (b *Builder) square(corner Point) *Square {
	if b.last != nil && b.lastFrom == corner {
		return b.last
	}
	s := b.open[corner]
	if s == nil {
		if len(b.open) >= mostOpenSquares {
			b.flush()
		}
		s = new(Square)
		s.Draw(b.root.find(corner, SquareLevel))
		b.open[corner] = s
	}
	b.last, b.lastFrom = s, corner
	return s
}
