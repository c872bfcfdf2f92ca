// Package frame shows a rectangle of the plane as a grid, for whatever needs a width
// and a height: matrices, pictures and the digest. A frame is that rectangle, as round a
// picture. The frames of a film, which --frames writes, are in package batch/frames.
//
// The first release stood a torus in for the plane, with a margin of a cell for each
// generation, and scripts depend on its size and digest. That torus is still the frame
// of a pattern that is stepped, wherever it would fit in memory, but it is never made.
// Elsewhere the frame is the box of the live cells.
package frame

import (
	"image"
	"iter"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Of returns the preferred frame if it holds all the live cells, and otherwise their
// box. A frame is never empty: with no live cell, it is the cell at the origin.
func Of(p plane.Plane, preferred plane.Rect) plane.Rect { return Round(p.Box(), preferred) }

// Round is [Of], given the box of the live cells.
func Round(box, preferred plane.Rect) plane.Rect {
	switch {
	case !preferred.IsEmpty() && box.Intersect(preferred) == box:
		return preferred
	case !box.IsEmpty():
		return box
	}
	return plane.Rect{Width: 1, Height: 1}
}

// After returns the preferred frame for a pattern that is to be stepped so many
// generations: its [StandIn] if that [Fits], and otherwise zero.
func After(p plane.Plane, generations int64) plane.Rect {
	if torus := FromImage(StandIn(ToImage(Of(p, plane.Rect{})), generations)); Fits(torus) {
		return torus
	}
	return plane.Rect{}
}

// StandIn returns a torus from which nothing in live can escape in so many
// generations, since no rule moves more than a cell in each.
func StandIn(live image.Rectangle, generations int64) image.Rectangle {
	reach := live.Inset(-int(min(generations, 1<<(bits.UintSize-4))))
	aboutOrigin := ToImage(Centred(max(-2*reach.Min.X, 2*reach.Max.X-1), max(-2*reach.Min.Y, 2*reach.Max.Y-1)))

	// Only a torus about the origin keeps positions, but they are not worth
	// gigabytes of empty cells.
	const affordable = 1 << 32
	area := func(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }
	if area(aboutOrigin) > max(affordable, 4*area(reach)) {
		return reach
	}
	return aboutOrigin
}

// Fits reports whether a grid of the frame's size could be made.
func Fits(frame plane.Rect) bool {
	return max(frame.Width, frame.Height) <= cells.MaxSide && cells.CheckSize(int(frame.Width), int(frame.Height), 1) == nil
}

// Density returns the share of the frame's cells that a population is.
func Density(population plane.Count, frame plane.Rect) float64 {
	return population.Float64() / (float64(frame.Width) * float64(frame.Height))
}

// FromImage converts a rectangle.
func FromImage(r image.Rectangle) plane.Rect {
	return plane.Rect{X: int64(r.Min.X), Y: int64(r.Min.Y), Width: int64(r.Dx()), Height: int64(r.Dy())}
}

// ToImage is the reverse of [FromImage].
func ToImage(r plane.Rect) image.Rectangle {
	return image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y)))
}

// Centred returns where Golly puts a grid of that size.
func Centred(width, height int) plane.Rect {
	return plane.Rect{X: int64(-width / 2), Y: int64(-height / 2), Width: int64(width), Height: int64(height)}
}

// ToPlane puts a grid on the plane, with its top left cell at corner.
func ToPlane(grid *cells.Grid, corner image.Point) (plane.Plane, error) {
	builder := plane.Plane{Rule: grid.Rule(), Generation: grid.Generation()}.Edit(0)
	builder.AddGrid(plane.Point{X: int64(corner.X), Y: int64(corner.Y)}, grid)
	return builder.Plane()
}

// ToGrid returns a plain torus with a frame's cells, and the plane's rule and generation.
func ToGrid(p plane.Plane, frame plane.Rect) (*cells.Grid, error) {
	grid, err := cells.NewWhole(int(frame.Width), int(frame.Height))
	if err != nil {
		return nil, err
	}
	p.CopyTo(grid, plane.Point{X: frame.X, Y: frame.Y})
	grid.SetRule(p.Rule)
	grid.SetGeneration(p.Generation)
	return grid, nil
}

// Pieces yields a frame's cells in reading order, packed as by [cells.Grid.Pieces],
// each piece with the place of its first cell in the frame. The caller may change a
// piece. Memory stays small whatever the size.
func Pieces(p plane.Plane, frame plane.Rect, buffer []byte) iter.Seq2[image.Point, []byte] {
	const mostCells = 1 << 26
	width := min(frame.Width, mostCells)
	rows := min(frame.Height, plane.SquareSide, mostCells/width)
	return func(yield func(image.Point, []byte) bool) {
		var window *cells.Grid
		for top := int64(0); top < frame.Height; top += rows {
			for left := int64(0); left < frame.Width; left += width {
				if columns := int(min(width, frame.Width-left)); window == nil || window.Width() != columns {
					window, _ = cells.NewWhole(columns, int(rows)) // too small to be refused
				}
				p.CopyTo(window, plane.Point{X: frame.X + left, Y: frame.Y + top})
				for y := range int(min(rows, frame.Height-top)) {
					at := image.Pt(int(left), int(top)+y)
					for piece := range window.Pieces(y, buffer) {
						if !yield(at, piece) {
							return
						}
						at.X += 8 * len(piece)
					}
				}
			}
		}
	}
}
