// Package encode writes a torus or a plane in any of the formats of package pattern, which
// is its public face and has its tests. Cells stream, so a file takes little memory.
package encode

import (
	"cmp"
	"fmt"
	"image"
	"io"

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
	encode    func(*output)
	isAnySize bool // it lists live cells, and not every cell of a rectangle
}{
	"rle":       {encode: encodeRLE, isAnySize: true},
	"life106":   {encode: encodeLife106, isAnySize: true},
	"macrocell": {encode: encodeMacrocell, isAnySize: true},
	"snapshot":  {encode: encodeSnapshot, isAnySize: true},
	"cells":     {encode: encodeCells},
	"stars":     {encode: encodeStars},
	"matrix":    {encode: encodeMatrix},
	"csv":       {encode: encodeCSV},
	"npy":       {encode: encodeNPY},
	"mat":       {encode: encodeMAT},
	"pbm":       {encode: encodePBM},
	"pgm":       {encode: encodePGM},
	"png":       {encode: encodePNG},
}

// Torus writes a grid with its edges. Given a corner, it writes the cells as a box of the
// plane whose top left cell is there.
func Torus(w io.Writer, t *tile.Torus, corner *image.Point, options Options) error {
	header := plane.Plane{Rule: (*cells.Grid)(t).Rule(), Generation: t.Generation()}
	out := newOutput(w, header, frame.Centred(t.Width(), t.Height()))
	if out.torus = t; corner != nil {
		out.corner = *corner
	} else {
		out.suffix = t.Edges()
	}
	return out.encode(options)
}

// Plane writes the rectangle that [frame.Of] gives for the preferred one.
func Plane(w io.Writer, p plane.Plane, preferred plane.Rect, options Options) error {
	within := preferred
	if options.Format != "rle" || p.Population() != (plane.Count{}) { // RLE alone can have no size
		within = frame.Of(p, preferred)
	}
	out := newOutput(w, p, within)
	if out.frame() != within && options.Format != "macrocell" {
		return fmt.Errorf("%w: the pattern reaches too far for a 32-bit program; write Macrocell", tile.ErrSize)
	}
	return out.encode(options)
}

func (out *output) encode(options Options) error {
	format, ok := formats[options.Format]
	switch {
	case !ok:
		return fmt.Errorf("format %q cannot be written", options.Format)
	case max(out.width, out.height) > cells.MaxSide && !format.isAnySize:
		return fmt.Errorf("%w %dx%d: the %s format holds at most %d cells a side", tile.ErrSize, out.width, out.height, options.Format, cells.MaxSide)
	}
	out.variable = options.Variable
	format.encode(out)
	return cmp.Or(out.err, out.Flush())
}
