package matfile

import "github.com/lifebatch/lifebatch/internal/grid/cells"

// A strip holds up to 64 columns of a grid, each packed from the top down. The file
// has columns and the grid has rows, so cells cross over a square of 64 at a time.
type strip struct {
	words         []uint64
	width, length int // in columns, and the words of each
}

func newStrip(columns, rows int) *strip {
	s := &strip{width: min(columns, 64), length: (rows-1)/64 + 1}
	s.words = make([]uint64, s.width*s.length)
	return s
}

// BufferSize returns the bytes that [Variable.Read] needs beside the grid.
func (v Variable) BufferSize() int64 { return stripSize(int64(v.Columns()), int64(v.Rows())) }

func stripSize(columns, rows int64) int64 { return min(columns, 64) * (rows/8 + 8) }

// column returns the words for column x of the grid.
func (s *strip) column(x int) []uint64 { return s.words[x%64*s.length:][:s.length] }

// moveTo puts the columns in an empty grid from left on, and clears the strip.
func (s *strip) moveTo(grid *cells.Grid, left int) {
	for i := range s.length {
		var square [64]uint64
		for x := range s.width {
			square[x] = s.words[x*s.length+i]
		}
		if square == [64]uint64{} {
			continue // so the empty pages of a sparse matrix are never touched
		}
		cells.Transpose(&square)
		for y, row := range square[:min(64, grid.Height()-64*i)] {
			grid.SetWord(left, 64*i+y, row)
		}
	}
	clear(s.words)
}

// fill takes the columns from left on.
func (s *strip) fill(from Squares, left int) {
	var square [64]uint64
	for i := range s.length {
		from(left, 64*i, &square)
		cells.Transpose(&square)
		for x := range s.width {
			s.words[x*s.length+i] = square[x]
		}
	}
}
