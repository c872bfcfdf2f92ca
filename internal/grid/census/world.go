package census

import (
	"encoding/binary"
	"image"
	"iter"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const side = plane.SquareSide

// A world also says where things are, in the coordinates that users know.
type world interface {
	object.World
	regionOf(object.Object) Region
	regionIn(plane.Rect) Region // for a box within the grid
}

var errNoRoom = exit.Inputf("the pattern is spread too far for a census in this much memory; give the process more, or cut out a part with convert --region")

type gridWorld struct{ *cells.Grid }

func (w gridWorld) whole() plane.Rect {
	return plane.Rect{Width: int64(w.Width()), Height: int64(w.Height())}
}

func (w gridWorld) tiles() ([]tile, error) {
	count := integer.CeilDiv(w.whole().Width, tileSide) * integer.CeilDiv(w.whole().Height, tileSide)
	if count > mostTiles() {
		return nil, errNoRoom
	}
	tiles := make([]tile, 0, count)
	for corner := range cornersIn(w.whole(), tileSide) {
		tiles = append(tiles, tile{Rect: w.whole().Intersect(plane.Rect{X: corner.X, Y: corner.Y, Width: tileSide, Height: tileSide})})
	}
	return tiles, nil
}

func cornersIn(r plane.Rect, step int64) iter.Seq[plane.Point] {
	return func(yield func(plane.Point) bool) {
		for y := r.Y; y < r.Y+r.Height; y += step {
			for x := r.X; x < r.X+r.Width; x += step {
				if !yield(plane.Point{X: x, Y: y}) {
					return
				}
			}
		}
	}
}

func (w gridWorld) Corners(tile plane.Rect) iter.Seq[plane.Point] { return cornersIn(tile, side) }

func (w gridWorld) Read(corner plane.Point, into *plane.Square) {
	area := image.Rect(0, 0, side, side).Add(image.Pt(int(corner.X), int(corner.Y)))
	if area.In(w.Paving().Whole()) {
		rows, stride := w.Lines(area.Min.Y, area.Max.Y)[area.Min.X/8:], w.Stride()
		for y := range into {
			into[y] = binary.LittleEndian.Uint64(rows[y*stride:])
		}
		return
	}
	var rows [8 * side]byte
	w.Gather(rows[:], 8, area.Min, area)
	for y := range into {
		into[y] = binary.LittleEndian.Uint64(rows[8*y:])
	}
}

func (w gridWorld) Home(cell plane.Point) plane.Point {
	at := image.Pt(int(cell.X), int(cell.Y))
	if !at.In(w.Paving().Whole()) {
		w.Paving().Pieces(image.Rect(0, 0, 1, 1).Add(at), func(p edge.Piece) { at = p.First })
	}
	return plane.Point{X: int64(at.X), Y: int64(at.Y)}
}

func (w gridWorld) Bounds() plane.Rect {
	if w.Topology() == edge.Dead {
		return w.whole()
	}
	return plane.Rect{}
}

func (w gridWorld) regionIn(box plane.Rect) Region { return Region(box) }

// regionOf lets a region lie across an edge only on a plain torus, where it can be drawn so.
func (w gridWorld) regionOf(o object.Object) Region {
	if whole := w.whole(); w.Topology() == edge.Plain {
		corner := w.Home(plane.Point{X: o.Box.X, Y: o.Box.Y})
		return Region{corner.X, corner.Y, min(o.Box.Width, whole.Width), min(o.Box.Height, whole.Height)}
	}
	homes := o.Cells()
	for i, c := range homes {
		homes[i] = w.Home(c)
	}
	return Region(object.ShapeOf(homes).Box())
}

// A planeWorld lies a row above its plane, so that their squares are the same.
type planeWorld struct{ plane.Plane }

// Hashlife can hold far more objects than could ever be counted one by one.
const (
	mostCells      = 1 << 36
	mostPlaneTiles = 1 << 21
)

func (w planeWorld) tiles() (tiles []tile, err error) {
	population, _ := w.Population().Int64()
	room := mostTiles()
	var corners []plane.Point
	for corner := range w.Nodes(tileLevel, plane.Everywhere()) {
		if population > mostCells || len(corners) == mostPlaneTiles {
			return nil, exit.Inputf("the pattern's %s cells are too many, or too far spread, to count object by object; take an earlier generation, or cut out a part with convert --region", w.Population())
		} else if int64(len(corners)) == room {
			return nil, errNoRoom
		}
		corners = append(corners, tileCorner(plane.Point{X: corner.X, Y: corner.Y - 1}))
	}
	tiles = make([]tile, 0, len(corners))
	for _, corner := range object.ShapeOf(corners) {
		tiles = append(tiles, tile{Rect: plane.Rect{X: corner.X, Y: corner.Y, Width: tileSide, Height: tileSide}})
	}
	return tiles, nil
}

func (w planeWorld) Corners(tile plane.Rect) iter.Seq[plane.Point] {
	return func(yield func(plane.Point) bool) {
		for corner := range w.Nodes(plane.SquareLevel, plane.Rect(w.regionIn(tile))) {
			if !yield(plane.Point{X: corner.X, Y: corner.Y - 1}) {
				return
			}
		}
	}
}

func (w planeWorld) Read(corner plane.Point, into *plane.Square) {
	for _, square := range w.Squares(plane.Rect{X: corner.X, Y: corner.Y + 1, Width: side, Height: side}) {
		*into = *square
	}
}

func (planeWorld) Home(cell plane.Point) plane.Point { return cell }
func (planeWorld) Bounds() plane.Rect                { return plane.Rect{} }

func (planeWorld) regionIn(box plane.Rect) Region {
	return Region{box.X, box.Y + 1, box.Width, box.Height}
}
func (w planeWorld) regionOf(o object.Object) Region { return w.regionIn(o.Box) }
