// Package encode writes a torus or a plane in any of the formats of package pattern, which
// is its public face and has its tests. Cells stream, so a file takes little memory.
package encode

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/tile"
)

// Options say how cells are written.
type Options struct {
	Format   string // a pattern.Format
	Variable string // the matrix's name in a MAT file; A if empty
}

var formats = map[string]struct {
	encode  func(*output)
	maxSide int64 // 0 for a quadtree, which may lie anywhere on the plane
}{
	"macrocell": {encodeMacrocell, 0},
	"snapshot":  {encodeSnapshot, 0},
	"rle":       {encodeRLE, math.MaxInt},
	"life106":   {encodeLife106, math.MaxInt},
	"cells":     {encodeCells, cells.MaxSide},
	"stars":     {encodeStars, cells.MaxSide},
	"matrix":    {encodeMatrix, cells.MaxSide},
	"csv":       {encodeCSV, cells.MaxSide},
	"npy":       {encodeNPY, cells.MaxSide},
	"mat":       {encodeMAT, cells.MaxSide},
	"pbm":       {encodePBM, cells.MaxSide},
	"pgm":       {encodePGM, cells.MaxSide},
	"png":       {encodePNG, cells.MaxSide},
}

// Torus writes a grid with its edges. Given a corner, it writes the cells as a box of the
// plane whose top left cell is there.
func Torus(w io.Writer, t *tile.Torus, corner *image.Point, options Options) error {
	header := plane.Plane{Rule: (*cells.Grid)(t).Rule(), Generation: t.Generation()}
	within, suffix := frame.Centred(t.Width(), t.Height()), t.Edges()
	if corner != nil {
		within.X, within.Y, suffix = int64(corner.X), int64(corner.Y), ""
	}
	out := newOutput(w, header, within)
	out.torus, out.suffix = t, suffix
	return out.encode(options)
}

// Plane writes the rectangle that [frame.Of] gives for the preferred one.
func Plane(w io.Writer, p plane.Plane, preferred plane.Rect, options Options) error {
	within := preferred
	if options.Format != "rle" || p.Population() != (plane.Count{}) { // RLE alone can have no size
		within = frame.Of(p, preferred)
	}
	return newOutput(w, p, within).encode(options)
}

func (out *output) encode(options Options) error {
	format, ok := formats[options.Format]
	switch {
	case !ok:
		return fmt.Errorf("format %q cannot be written", options.Format)
	case format.maxSide == 0:
	case max(out.frame.Width, out.frame.Height) > format.maxSide:
		return fmt.Errorf("%w %dx%d: the %s format holds at most %d cells a side", tile.ErrSize, out.frame.Width, out.frame.Height, options.Format, format.maxSide)
	case int64(out.corner.X) != out.frame.X || int64(out.corner.Y) != out.frame.Y:
		return fmt.Errorf("%w: the pattern lies too far away for a 32-bit program; write Macrocell", tile.ErrSize)
	}
	out.variable = options.Variable
	format.encode(out)
	return cmp.Or(out.err, out.Flush())
}
