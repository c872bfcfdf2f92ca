package matfile

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A painter puts columns on a grid, from left to right. With no grid it does nothing.
type painter struct {
	grid  *cells.Grid
	strip *strip
}

// add makes some of the 64 cells from (x,y) down alive. They must lie in one word of a column.
func (p painter) add(x, y int, alive uint64) {
	if p.grid != nil {
		p.strip.column(x)[y/64] |= alive << (y % 64)
	}
}

func (p painter) endColumn(x int) {
	if p.grid != nil && (x%64 == 63 || x == p.grid.Width()-1) {
		p.strip.moveTo(p.grid, x&^63)
	}
}

// Read puts the matrix on an empty grid of its size. If that is nil it only checks the values.
func (v Variable) Read(source Source, grid *cells.Grid) error {
	p := painter{grid: grid}
	if grid != nil {
		p.strip = newStrip(v.Columns(), v.Rows())
	}
	if v.class() != classSparse {
		return v.open(source, func(s *stream) error { return v.readFull(s, p) })
	}
	// The three lists of a sparse matrix can be 32 times the grid each. So they are
	// read side by side, each by a stream of its own.
	return v.open(source, func(rows *stream) error {
		return v.open(source, func(starts *stream) error {
			return v.open(source, func(values *stream) error { return v.readSparse(rows, starts, values, p) })
		})
	})
}

func (v Variable) fullValues(s *stream) (*values, error) {
	t, err := s.tag()
	if err != nil {
		return nil, err
	}
	values, err := s.values(t)
	if err == nil && values.count != v.area() {
		err = damaged("%v has %d values", v, values.count)
	}
	return values, err
}

func (v Variable) readFull(s *stream, p painter) error {
	values, err := v.fullValues(s)
	if err != nil {
		return err
	}
	for x := range v.Columns() {
		for y, n := 0, 0; y < v.Rows(); y += n {
			n = min(64, v.Rows()-y)
			alive, wrong, err := values.next(n)
			if err != nil {
				return err
			} else if wrong != 0 {
				return v.wrongValue(x, y+bits.TrailingZeros64(wrong))
			}
			p.add(x, y, alive)
		}
		p.endColumn(x)
	}
	return s.finish()
}
