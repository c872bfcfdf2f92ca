package cells

import (
	"encoding/binary"
	"runtime"
	"sync"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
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

// Paving says what lies beyond the edges of the band.
func (g *Grid) Paving() *edge.Paving { return &g.paving }

// Boundary says what would lie there on a plain torus.
func (g *Grid) Boundary() edge.Boundary { return edge.Torus(g.width, g.Rows(), g.ghosts) }

// DeepestHalo returns the most generations that a halo can serve for.
func (g *Grid) DeepestHalo() int {
	switch {
	case g.ghosts > 0:
		return g.ghosts
	case g.topology.IsStraight():
		return MaxHalo
	case !g.topology.Respects(g.rule):
		return 1
	}
	return min(MaxHalo, g.width, g.height) // more would be right, but slow to gather from many copies
}

// HaloLine is Line for any y: the row that lies there on a plain torus.
func (g *Grid) HaloLine(y int) []byte { return g.Line(g.Boundary().Row(y)) }

// HaloLines returns the grid from HaloLine(y) on, and how many rows follow in order.
func (g *Grid) HaloLines(y int) (lines []byte, rows int) {
	boundary := g.Boundary()
	first, end := boundary.Row(y), g.Rows()+g.ghosts
	if boundary.Row(y+1) != first+1 {
		end = first + 1
	}
	return g.Lines(first, end), end - first
}

// Halos returns the buffers with which ranks exchange depth rows each way.
func (g *Grid) Halos(depth int) comm.Halos {
	rows := g.Rows()
	above, below := edge.Neighbours(g.ranks.Rank(), g.ranks.Size())
	return comm.Halos{
		Above: above, Below: below,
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

// InParallel cuts the band into a range of rows for each CPU, or fewer if it
// is small, and calls do for all of them at once. It is for work outside the
// engine, which has a pool of its own.
func (g *Grid) InParallel(do func(top, end int)) {
	const leastBytes = 1 << 20
	rows := g.Rows()
	parts := min(runtime.GOMAXPROCS(0), rows, len(g.data)/leastBytes+1)
	topOf := func(part int) int { return int(int64(rows) * int64(part) / int64(parts)) }
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { do(topOf(part), topOf(part+1)) })
	}
	do(0, topOf(1))
	others.Wait()
}
