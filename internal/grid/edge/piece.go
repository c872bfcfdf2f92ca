package edge

import "image"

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

// IsUpright reports whether the piece is neither mirrored nor turned.
func (p Piece) IsUpright() bool { return orientation{p.Right, p.Down} == upright }

// Source returns the grid's cells that lie in a part of the piece.
func (p Piece) Source(part image.Rectangle) image.Rectangle {
	if p.IsUpright() {
		return part.Add(p.First.Sub(p.Area.Min))
	}
	return orientation{p.Right, p.Down}.move(part.Sub(p.Area.Min)).Add(p.First)
}

// Place is the reverse of Source, for any cells of the grid.
func (p Piece) Place(cells image.Rectangle) image.Rectangle {
	back := orientation{image.Pt(p.Right.X, p.Down.X), image.Pt(p.Right.Y, p.Down.Y)}
	return back.move(cells.Sub(p.First)).Add(p.Area.Min)
}

// move turns or mirrors a rectangle about the cell at 0,0.
func (o orientation) move(r image.Rectangle) image.Rectangle {
	one := image.Pt(1, 1)
	r = image.Rectangle{o.apply(r.Min), o.apply(r.Max.Sub(one))}.Canon()
	r.Max = r.Max.Add(one)
	return r
}
