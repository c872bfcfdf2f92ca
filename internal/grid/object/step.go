package object

import (
	"math"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Stepper advances lists of cells. It is far slower than the engine, but needs
// no setting up, and its cost follows the live cells however they are spread.
type Stepper struct {
	next         [rule.Neighbourhoods]bool
	bounds       plane.Rect // if not empty, nothing is born outside it
	stoppedBirth bool       // a cell would have been born outside the bounds
	died         bool       // in the last call of Period
	buffers      [2]Shape
}

// NewStepper returns a stepper for a rule without B0.
func NewStepper(table rule.Table) *Stepper {
	s := new(Stepper)
	for n := range s.next {
		s.next[n] = table.Next(rule.Neighbourhood(n))
	}
	return s
}

// Step returns the next generation, in the buffer if it fits.
func (s *Stepper) Step(buffer, cells Shape) Shape {
	next := buffer[:0]
	var above, own Shape
	for y := int64(0); len(above)+len(own)+len(cells) > 0; y++ {
		if len(above)+len(own) == 0 {
			y = cells[0].Y - 1
		}
		end := 0
		for end < len(cells) && cells[end].Y == y+1 {
			end++
		}
		next = s.stepRow(next, y, above, own, cells[:end])
		above, own, cells = own, cells[:end], cells[end:]
	}
	return next
}

// stepRow slides a neighbourhood eastwards, and jumps wherever that is empty.
func (s *Stepper) stepRow(next Shape, y int64, above, own, below Shape) Shape {
	const eastColumn = rule.NorthEast | rule.East | rule.SouthEast
	var n rule.Neighbourhood
	a, o, b := firstColumn(above), firstColumn(own), firstColumn(below)
	for east := int64(0); ; east++ {
		if n = n << 1 &^ eastColumn % rule.Neighbourhoods; n == 0 {
			if east = min(a, o, b); east == math.MaxInt64 {
				return next
			}
		}
		if a == east {
			n, above = n|rule.NorthEast, above[1:]
			a = firstColumn(above)
		}
		if o == east {
			n, own = n|rule.East, own[1:]
			o = firstColumn(own)
		}
		if b == east {
			n, below = n|rule.SouthEast, below[1:]
			b = firstColumn(below)
		}
		if !s.next[n] {
			continue
		}
		if cell := (plane.Point{X: east - 1, Y: y}); s.mayLive(cell) {
			next = append(next, cell)
		} else {
			s.stoppedBirth = true
		}
	}
}

func firstColumn(row Shape) int64 {
	if len(row) == 0 {
		return math.MaxInt64
	}
	return row[0].X
}

func (s *Stepper) mayLive(cell plane.Point) bool {
	return s.bounds.Width == 0 || s.bounds.Contains(cell)
}

// Period returns the first generation, up to a limit, at which cells recur, and how
// far they have moved by then. It is 0 if there is none.
func (s *Stepper) Period(cells Shape, limit int) (period int, move plane.Point) {
	now := cells
	for period = 1; period <= limit && len(now) > 0; period++ {
		now = s.Step(s.buffers[period%2], now)
		s.buffers[period%2], s.died = now, len(now) == 0
		if move, same := now.MoveFrom(cells); same {
			return period, move
		}
	}
	return 0, plane.Point{}
}

// Phases returns so many generations, of which the first is the cells themselves.
func (s *Stepper) Phases(cells Shape, count int) [][]plane.Point {
	phases := append(make([][]plane.Point, 0, count), cells)
	for len(phases) < count {
		cells = s.Step(make(Shape, 0, len(cells)), cells)
		phases = append(phases, cells)
	}
	return phases
}
