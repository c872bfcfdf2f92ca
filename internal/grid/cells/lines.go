package cells

import (
	"encoding/binary"
	"runtime"
	"sync"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// The methods in this file serve the engine. They count rows from the top of
// this rank's band, and expose the stored bytes.

// LineSize returns the bytes of a row's whole words.
func (g *Grid) LineSize() int { return g.lineSize }

// Stride returns the bytes from one row to the next.
func (g *Grid) Stride() int { return g.stride }

// Ghosts returns how many of each neighbouring rank's rows can be held: the
// limit on a halo's depth. It is zero if one process has the whole torus.
func (g *Grid) Ghosts() int { return g.ghosts }

// Line returns a row of the band, or a ghost row.
func (g *Grid) Line(y int) []byte {
	start := (y + g.ghosts) * g.stride
	return g.data[start : start+g.lineSize]
}

// Lines returns the rows [top, end), with their padding.
func (g *Grid) Lines(top, end int) []byte {
	return g.data[(top+g.ghosts)*g.stride : (end+g.ghosts)*g.stride]
}

// WrappedLine is Line for any y. A whole torus wraps. A band gives the nearest
// row that it holds, which is as good: cells that far away cannot reach the
// band within a pass.
func (g *Grid) WrappedLine(y int) []byte { return g.Line(g.wrapped(y)) }

// WrappedLines returns the grid from WrappedLine(y) on, and how many rows
// follow in order.
func (g *Grid) WrappedLines(y int) (lines []byte, rows int) {
	first, end := g.wrapped(y), g.Rows()+g.ghosts
	if g.ghosts > 0 && first != y {
		end = first + 1
	}
	return g.Lines(first, end), end - first
}

func (g *Grid) wrapped(y int) int {
	switch rows := g.Rows(); {
	case uint(y) < uint(rows):
		return y
	case g.ghosts > 0:
		return min(max(y, -g.ghosts), rows+g.ghosts-1)
	default:
		return (y%rows + rows) % rows
	}
}

// Halos returns the buffers with which ranks exchange depth rows each way.
func (g *Grid) Halos(depth int) comm.Halos {
	rows := g.Rows()
	return comm.Halos{
		ToAbove: g.Lines(0, depth), ToBelow: g.Lines(rows-depth, rows),
		FromAbove: g.Lines(-depth, 0), FromBelow: g.Lines(rows, rows+depth),
	}
}

// ClearPadding zeroes the bits of a line that lie past the width.
func (g *Grid) ClearPadding(line []byte) {
	if used := g.width % 64; used != 0 {
		last := line[len(line)-8:]
		binary.LittleEndian.PutUint64(last, binary.LittleEndian.Uint64(last)&(1<<used-1))
	}
}

// WordAt returns the 64 cells of a line from column x on, wrapping at its end.
// The torus must be at least 64 wide, and x less than a width outside it.
func (g *Grid) WordAt(line []byte, x int) uint64 {
	if x < 0 {
		x += g.width
	} else if x >= g.width {
		x -= g.width
	}
	start, skip := x/64*8, x%64
	word := binary.LittleEndian.Uint64(line[start:]) >> skip
	if skip > 0 && start+8 < len(line) {
		word |= binary.LittleEndian.Uint64(line[start+8:]) << (64 - skip)
	}
	if left := g.width - x; left < 64 {
		word |= binary.LittleEndian.Uint64(line) << left
	}
	return word
}

// InParallel cuts the band into a range of rows for each CPU, or fewer if it
// is small, and calls do for all of them at once. It is for work outside the
// engine, which has a pool of its own.
func (g *Grid) InParallel(do func(top, end int)) {
	const leastBytes = 1 << 20
	rows := g.Rows()
	parts := min(runtime.GOMAXPROCS(0), rows, len(g.data)/leastBytes+1)
	edge := func(part int) int { return int(int64(rows) * int64(part) / int64(parts)) }
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { do(edge(part), edge(part+1)) })
	}
	do(0, edge(1))
	others.Wait()
}
