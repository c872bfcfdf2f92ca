package gridfile

import (
	"context"
	"io"
	"math/bits"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// maxForced is the most bytes that are written even with --force.
const maxForced = 1 << 44

// CheckPlane is [Output.Check] for the plane. The frame is the preferred one for
// [frame.Of]. Without one the box may grow, so WritePlane checks again.
func (out *Output) CheckPlane(p plane.Plane, preferred plane.Rect) error {
	rule, err := tile.ParseRule(p.Rule.String())
	if err != nil {
		return err
	}
	within := frame.Of(p, preferred)
	// A frame that could be a torus may be written as one could.
	isLikeTorus := frame.Fits(within) && out.format != pattern.MAT &&
		(out.target.Force || textSize(out.format, int(within.Width), int(within.Height), p.Population().Float64) <= maxText)
	if !isLikeTorus {
		if err := out.checkSize(p, within); err != nil {
			return err
		}
	}
	out.warnOfB0(rule, edge.Plain)
	out.notePlaneLosses(rule)
	return nil
}

func (out *Output) checkSize(p plane.Plane, within plane.Rect) error {
	if out.format == pattern.MAT {
		return out.checkMAT(within.Width, within.Height)
	}
	size := planeSize(out.format, p, within)
	if size <= maxText || out.target.Force && size <= maxForced {
		return nil
	}
	amount, orForce := "over "+humanize.IBytes(maxForced), ""
	if size <= maxForced {
		amount, orForce = "about "+humanize.IBytes(uint64(size)), ", or give --force"
	}
	return exit.Inputf("as %s this %dx%d box of the plane would take %s; write a .mc or a %s, or draw it with render%s",
		out.format, within.Width, within.Height, amount, snapfile.Extension, orForce)
}

// planeSize estimates the bytes of an output, before any compression. It is zero for
// the formats that are no larger than the plane in memory.
func planeSize(format pattern.Format, p plane.Plane, within plane.Rect) float64 {
	area := float64(within.Width) * float64(within.Height)
	switch format {
	case pattern.PBM, pattern.PNG:
		return area / 8
	case pattern.PGM, pattern.NPY:
		return area
	case pattern.RLE:
		// Runs are counted leaf by leaf, which is also what it costs to find them.
		root, _ := p.Root()
		const westColumn = 0x0101010101010101
		return 3 * plane.Fold(root,
			func(leaf uint64) float64 { return float64(bits.OnesCount64(leaf &^ (leaf << 1 &^ westColumn))) },
			func(_ int, runs [4]float64) float64 { return runs[0] + runs[1] + runs[2] + runs[3] })
	}
	return textSize(format, int(within.Width), int(within.Height), p.Population().Float64)
}

// WritePlane writes the result of a run. Formats with a position keep only the live
// cells' box, and the others have the frame that [frame.Of] gives.
func (out *Output) WritePlane(ctx context.Context, p plane.Plane, preferred plane.Rect) error {
	if within := frame.Of(p, preferred); within != preferred {
		if err := out.checkSize(p, within); err != nil {
			return err
		}
	}
	if out.format == pattern.RLE {
		preferred = withoutMargins(preferred)
	}
	out.noteMargins(p, frame.Of(p, preferred))
	return out.writePlane(ctx, p, preferred)
}

// noteMargins tells how to avoid a large file that is nearly all dead cells round the pattern.
func (out *Output) noteMargins(p plane.Plane, within plane.Rect) {
	const large = 50e6 // bytes
	box := frame.Of(p, plane.Rect{})
	if box == within {
		return
	}
	if size := planeSize(out.format, p, within); size > large && size > 10*planeSize(out.format, p, box) {
		out.target.notef("%v gets a frame of %dx%d, nearly all margin round a pattern of %dx%d; a .rle has no margin, and convert --region live crops it",
			out.dest, within.Width, within.Height, box.Width, box.Height)
	}
}

// withoutMargins returns a frame that holds no cell, so that an RLE has the live cells'
// box. If there are none it has the start of the frame's last row, as a torus's does.
func withoutMargins(preferred plane.Rect) plane.Rect {
	if preferred.IsEmpty() {
		return plane.Rect{}
	}
	return plane.Rect{X: preferred.X, Y: preferred.Y + preferred.Height - 1, Height: 1}
}

func (out *Output) writePlane(ctx context.Context, p plane.Plane, within plane.Rect) error {
	return out.dest.Write(ctx, func(w io.Writer) error { return out.encodePlane(w, p, within) })
}

func (out *Output) encodePlane(w io.Writer, p plane.Plane, within plane.Rect) error {
	if out.format == Snapshot {
		return snapfile.WritePlane(w, p, within)
	}
	return out.wrapper.Write(w, func(w io.Writer) error { return encode.Plane(w, p, within, out.options()) })
}
