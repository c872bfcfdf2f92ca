package gridfile

import (
	"cmp"
	"io"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

// An Encoder writes many grids in a target's format, for a caller that checks and opens
// the files itself. A grid on the plane must lie within its Frame.
type Encoder struct{ out Output }

// NewEncoder chooses the format as [NewOutput] does, for one process.
func NewEncoder(target Target) (*Encoder, error) {
	target.Comm = comm.Solo{}
	e := &Encoder{Output{target: target, dest: outfile.New(target.FS, target.Stdout, target.Path)}}
	return e, e.out.choose()
}

// Format returns the format, and whether it is put inside gzip or zstd.
func (e *Encoder) Format() (format pattern.Format, isWrapped bool) {
	return e.out.format, e.out.wrapper != ""
}

// Size estimates the bytes of a grid. It refuses one that the format cannot hold.
func (e *Encoder) Size(grid Grid) (bytes float64, err error) {
	format, width, height, population := e.out.format, grid.Frame.Width, grid.Frame.Height, grid.Plane.Population().Float64()
	if t := grid.Torus; t != nil {
		e.out.warnOfB0(t.Rule(), (*cells.Grid)(t).Topology())
		width, height, population = int64(t.Width()), int64(t.Height()), float64(t.Population())
	}
	area := float64(width) * float64(height)
	// Compression takes a grid to under a bit a cell, and an empty one to a thousandth of that.
	compressed := min(area/8, area/8000+4*population)
	switch {
	case e.out.wrapper != "":
		bytes = compressed
	case format == pattern.PBM:
		bytes = float64((width+7)/8) * float64(height)
	case format == pattern.PGM, format == pattern.NPY:
		bytes = area
	default:
		bytes = cmp.Or(textSize(format, int(width), int(height), func() float64 { return population }), compressed)
	}
	return bytes, e.out.checkMAT(width, height)
}

// Encode writes what [Output.Write] or [Output.WritePlane] would.
func (e *Encoder) Encode(w io.Writer, grid Grid) error {
	if grid.Torus != nil {
		return e.out.encode(w, grid.Torus)
	}
	if e.out.format == pattern.RLE {
		grid.Frame = withoutMargins(grid.Frame)
	}
	return e.out.encodePlane(w, grid.Plane, grid.Frame)
}
