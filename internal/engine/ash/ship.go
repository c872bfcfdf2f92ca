package ash

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	// shipSide bounds the spaceships that are lifted: bit 8y+x of a word is the cell (x, y) of one.
	shipSide = 8
	// mostShapes is how many are remembered, whether spaceships or not.
	mostShapes = 1 << 15
)

// A ship is one phase of a spaceship whose period divides a step.
type ship struct {
	cells    uint64
	bounds   box // of those; it starts at 0, 0
	envelope box // of all the generations of a step
	move     point
	codes    []string
}

func (s *ship) row(y int) uint64 { return uint64(uint8(s.cells >> (shipSide * y))) }

// A pair is two neighbouring columns of blocks, read as one.
type pair [2]kernel.Column

func (p *pair) row(y int) uint64 {
	return uint64(*p[0].Row(y))>>firstBit | uint64(*p[1].Row(y))<<(side-firstBit)
}

// shapeAt returns the cells round a live one, and their corner, if they are few,
// stand alone, and are as many as were there a step ago.
func (a *arena) shapeAt(cell point) (shape uint64, corner point) {
	const margin = 3
	const reach = shipSide - 1 + margin
	first := (cell.x - reach) / side
	now, before := (*pair)(a.cells()[first:]), (*pair)(a.earlier()[first:])

	x := cell.x - first*side
	for b := (box{x, cell.y, x + 1, cell.y + 1}); b.right-b.left <= shipSide && b.bottom-b.top <= shipSide; {
		near := b.grown(margin)
		mask := uint64(1)<<near.right - 1<<near.left
		var columns, rows uint64
		for y := near.top; y < near.bottom; y++ {
			cells := now.row(y) & mask
			columns |= cells
			rows |= -cells >> 63 << ((y - near.top) & 63)
		}
		found := box{bits.TrailingZeros64(columns), near.top + bits.TrailingZeros64(rows), bits.Len64(columns), near.top + bits.Len64(rows)}
		if found != b {
			b = found
			continue
		}
		for y := b.top; y < b.bottom; y++ {
			shape |= now.row(y) & columns >> b.left << (shipSide * (y - b.top))
		}
		gain := bits.OnesCount64(shape)
		for y := near.top; y < near.bottom; y++ {
			gain -= bits.OnesCount64(before.row(y) & mask)
		}
		if gain == 0 {
			return shape, point{first*side + b.left, b.top}
		}
		break
	}
	return 0, point{}
}

// shipOf returns nil if a shape is no such spaceship.
func (r *Runner) shipOf(shape uint64) *ship {
	s, known := r.ships[shape]
	if !known {
		if len(r.ships) == mostShapes {
			clear(r.ships)
		}
		s = r.identifyShip(shape)
		r.ships[shape] = s
	}
	return s
}

func (r *Runner) identifyShip(shape uint64) *ship {
	var cells object.Shape
	for rest := shape; rest != 0; rest &= rest - 1 {
		bit := int64(bits.TrailingZeros64(rest))
		cells = append(cells, plane.Point{X: bit % shipSide, Y: bit / shipSide})
	}
	period, move := r.stepper.Period(cells, stepLength)
	if move == (plane.Point{}) || stepLength%period != 0 {
		return nil
	}
	var envelope plane.Rect
	for _, phase := range r.stepper.Phases(cells, stepLength+1) {
		envelope = object.Span(envelope, object.Shape(phase).Box())
	}
	times := stepLength / period
	s := &ship{cells: shape, bounds: boxOf(cells.Box()), envelope: boxOf(envelope), move: point{times * int(move.X), times * int(move.Y)}}
	r.finder.Clear()
	r.finder.AddCells(cells)
	for _, o := range r.finder.Objects(0) {
		if !o.Moves() {
			return nil
		}
		s.codes = append(s.codes, o.Kind.Code)
	}
	return s
}

func boxOf(r plane.Rect) box { return box{int(r.X), int(r.Y), int(r.X + r.Width), int(r.Y + r.Height)} }

// flipShip adds a spaceship where there is room for it, or takes it away.
func (a *arena) flipShip(s *ship, corner point) {
	for y := range s.bounds.bottom {
		a.flip(point{corner.x, corner.y + y}, s.row(y))
	}
}
