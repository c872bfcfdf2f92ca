package edge

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// Whatever way edges are joined, a cell sees a plane that is paved with copies
// of the grid, some of them shifted, mirrored or turned:
//
//	shifted torus   Klein bottle   cross-surface    sphere
//
//	    b b b          d d d          q d q         v < v
//	   b b b           b b b          p b p         > ^ >
//	  b b b            d d d          q d q         v < v
//
// Golly's corner cells agree with these pavings. So a halo of any depth can be cut
// from one, if the rule does to each copy what it does to the grid.

// A Piece is a rectangle of the plane that lies in one copy of the grid.
type Piece struct {
	Area        image.Rectangle
	First       image.Point // the grid's cell that lies at Area.Min
	Right, Down image.Point // the steps in the grid for a step in the plane
}

// An orientation is the Right and Down of a copy.
type orientation struct{ right, down image.Point }

var (
	upright     = orientation{image.Pt(1, 0), image.Pt(0, 1)}
	mirrored    = orientation{image.Pt(-1, 0), image.Pt(0, 1)}
	flipped     = orientation{image.Pt(1, 0), image.Pt(0, -1)}
	halfTurned  = orientation{image.Pt(-1, 0), image.Pt(0, -1)}
	turnedLeft  = orientation{image.Pt(0, 1), image.Pt(-1, 0)}
	turnedRight = orientation{image.Pt(0, -1), image.Pt(1, 0)}
)

func (o orientation) apply(p image.Point) image.Point { return o.right.Mul(p.X).Add(o.down.Mul(p.Y)) }

// orientations returns that of the copies in even and odd rows, and columns.
func (t Topology) orientations() [2][2]orientation {
	switch {
	case t.surface == kleinBottle && t.sides:
		return [2][2]orientation{{upright, flipped}, {upright, flipped}}
	case t.surface == kleinBottle:
		return [2][2]orientation{{upright, upright}, {mirrored, mirrored}}
	case t.surface == crossSurface:
		return [2][2]orientation{{upright, flipped}, {mirrored, halfTurned}}
	case t.surface == sphere:
		return [2][2]orientation{{upright, turnedRight}, {turnedLeft, halfTurned}}
	}
	return [2][2]orientation{{upright, upright}, {upright, upright}}
}

// Respects reports whether a rule steps every copy of the grid as it does the
// grid. If not, only the nearest cells beyond an edge can be trusted, and only
// for one generation.
func (t Topology) Respects(r rule.Rule) bool {
	all := t.orientations()
	return all[0][1].keeps(r.Table()) && all[1][0].keeps(r.Table()) // the fourth follows from these
}

func (o orientation) keeps(table rule.Table) bool {
	return o == upright || table == rule.TableOf(func(n rule.Neighbourhood) bool {
		var turned rule.Neighbourhood
		for bit := range 9 {
			to := o.apply(image.Pt(bit%3-1, bit/3-1))
			turned |= n >> bit & 1 << (4 + 3*to.Y + to.X)
		}
		return table.Next(turned)
	})
}

// Pieces cuts an area of the plane into pieces. It leaves out what is dead for
// ever, and what lies beyond the ghost rows.
func (b Boundary) Pieces(area image.Rectangle, visit func(Piece)) {
	held := image.Rect(0, -b.ghosts, b.width, b.rows+b.ghosts)
	if b.topology == Dead {
		area = area.Intersect(b.Whole())
	}
	if b.ghosts > 0 {
		area.Min.Y, area.Max.Y = max(area.Min.Y, held.Min.Y), min(area.Max.Y, held.Max.Y)
	}
	for !area.Empty() {
		p := Piece{area, area.Min, upright.right, upright.down}
		if !area.In(held) {
			p = b.topology.pieceAt(area, held)
		}
		visit(p)
		if p.Area.Max.X < area.Max.X {
			b.Pieces(image.Rect(p.Area.Max.X, area.Min.Y, area.Max.X, p.Area.Max.Y), visit)
		}
		area.Min.Y = p.Area.Max.Y
	}
}

// pieceAt returns the largest piece in the top left corner of an area.
func (t Topology) pieceAt(area, grid image.Rectangle) Piece {
	size, at := grid.Size(), area.Min.Sub(grid.Min)
	shift := func(copies int) int {
		if t.surface == kleinBottle {
			return copies & 1 * t.shift // as Golly steps it; its help page shifts the other way
		}
		return copies * t.shift
	}
	if t.sides {
		at.Y += shift(floorDiv(at.X, size.X))
	} else {
		at.X += shift(floorDiv(at.Y, size.Y))
	}
	column, row := floorDiv(at.X, size.X), floorDiv(at.Y, size.Y)
	at = at.Sub(image.Pt(column*size.X, row*size.Y))

	o := t.orientations()[row&1][column&1]
	first := o.apply(at)
	if o.right.X+o.down.X < 0 {
		first.X += size.X - 1
	}
	if o.right.Y+o.down.Y < 0 {
		first.Y += size.Y - 1
	}
	area.Max = area.Min.Add(image.Pt(min(area.Dx(), size.X-at.X), min(area.Dy(), size.Y-at.Y)))
	return Piece{area, first.Add(grid.Min), o.right, o.down}
}

// IsUpright reports whether the piece is neither mirrored nor turned.
func (p Piece) IsUpright() bool { return orientation{p.Right, p.Down} == upright }

// Source returns the grid's cells that lie in a part of the piece.
func (p Piece) Source(part image.Rectangle) image.Rectangle {
	return orientation{p.Right, p.Down}.move(part.Sub(p.Area.Min)).Add(p.First)
}

// Place is the reverse of Source, for any cells of the grid.
func (p Piece) Place(cells image.Rectangle) image.Rectangle {
	back := orientation{image.Pt(p.Right.X, p.Down.X), image.Pt(p.Right.Y, p.Down.Y)}
	return back.move(cells.Sub(p.First)).Add(p.Area.Min)
}

// move turns or mirrors a rectangle about the cell at 0,0.
func (o orientation) move(r image.Rectangle) image.Rectangle {
	if o == upright {
		return r
	}
	one := image.Pt(1, 1)
	r = image.Rectangle{o.apply(r.Min), o.apply(r.Max.Sub(one))}.Canon()
	r.Max = r.Max.Add(one)
	return r
}

func floorDiv(a, b int) int {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}
