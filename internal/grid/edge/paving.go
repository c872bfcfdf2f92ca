package edge

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Paving is the plane as a grid's cells see it. However the edges are joined, it
// is covered with copies of the grid, some of them shifted, mirrored or turned:
//
//	shifted torus   Klein bottle   cross-surface    sphere
//
//	    b b b          d d d          q d q         v < v
//	   b b b           b b b          p b p         > ^ >
//	  b b b            d d d          q d q         v < v
//
// Golly's corner cells agree with these pavings. So a halo of any depth can be cut
// from one, if the rule does to each copy what it does to the grid.
//
// Rows count from the top of this rank's band.
type Paving struct {
	topology Topology
	whole    image.Rectangle
	held     image.Rectangle // the band and its ghost rows
}

// Pave returns the paving round the rows [top, end) of a grid, beside which so many
// ghost rows are held.
func (t Topology) Pave(width, height, top, end, ghosts int) Paving {
	return Paving{t, image.Rect(0, -top, width, height-top), image.Rect(0, -ghosts, width, end-top+ghosts)}
}

// Whole returns the cells of the whole grid, of all ranks.
func (p *Paving) Whole() image.Rectangle { return p.whole }

// Pieces cuts an area of the plane into pieces. It leaves out what is dead for
// ever, and what lies beyond the ghost rows.
func (p *Paving) Pieces(area image.Rectangle, visit func(Piece)) {
	if !area.Empty() && area.In(p.held) && area.In(p.whole) {
		visit(Piece{area, area.Min, upright.right, upright.down}) // the usual case, quickly
		return
	}
	if p.topology == Dead {
		area = area.Intersect(p.whole)
	}
	if p.held.Min.Y < 0 {
		area.Min.Y, area.Max.Y = max(area.Min.Y, p.held.Min.Y), min(area.Max.Y, p.held.Max.Y)
	}
	for !area.Empty() {
		piece := p.topology.pieceAt(area, p.held)
		visit(piece)
		if piece.Area.Max.X < area.Max.X {
			p.Pieces(image.Rect(piece.Area.Max.X, area.Min.Y, area.Max.X, piece.Area.Max.Y), visit)
		}
		area.Min.Y = piece.Area.Max.Y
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
		at.Y += shift(integer.FloorDiv(at.X, size.X))
	} else {
		at.X += shift(integer.FloorDiv(at.Y, size.Y))
	}
	column, row := integer.FloorDiv(at.X, size.X), integer.FloorDiv(at.Y, size.Y)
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

// orientations says how the copies lie, by whether their row and their column are odd.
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
