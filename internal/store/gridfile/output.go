package gridfile

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/store/wrapper"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// maxText is the most bytes of text that are written without --force.
const maxText = 1 << 30

// A Target says where and how to write a grid.
type Target struct {
	Path   string         // a file, or Standard
	Format pattern.Format // --format, from ParseFormat; by default the extension decides, and standard output gets RLE
	Force  bool           // --force: allow an enormous text, or binary on a terminal
	Stdout io.Writer
	Inputs []string  // the paths that the grid comes from, which must not be overwritten
	Comm   comm.Comm // comm.Solo if nil
	FS     vfs.FS    // vfs.OS if nil

	// Note, if set, is told what the format leaves out that a run from the file would
	// need, if Golly would misread the file, and if it is nearly all margin.
	Note func(message string)
}

func (t Target) notef(format string, args ...any) {
	if t.Note != nil {
		t.Note(fmt.Sprintf(format, args...))
	}
}

// An Output is a target that has been found usable.
type Output struct {
	target   Target
	dest     outfile.Dest
	format   pattern.Format
	wrapper  wrapper.Wrapper
	variable string // in a MAT file
}

// NewOutput refuses a target that cannot be written, whatever the grid.
func NewOutput(target Target) (*Output, error) {
	if target.Comm == nil {
		target.Comm = comm.Solo{}
	}
	if target.FS == nil {
		target.FS = vfs.OS{}
	}
	out := &Output{target: target, dest: outfile.New(target.FS, target.Stdout, target.Path)}
	err := comm.FirstError(target.Comm, out.choose())
	if err == nil {
		err = comm.OnFirstRank(target.Comm, func() error { return out.dest.Check(outfile.Use{Inputs: target.Inputs}) })
	}
	if err == nil && target.Comm.Size() > 1 {
		err = snapfile.CheckShared(target.FS, target.Comm, target.Path)
	}
	if err != nil {
		return nil, err
	}
	return out, nil
}

func (out *Output) choose() (err error) {
	target := out.target
	if out.format, out.wrapper, err = chooseFormat(target, out.dest); err != nil {
		return err
	}
	if ranks := target.Comm.Size(); ranks > 1 {
		if out.dest.IsStream() || out.wrapper != "" || out.format != pattern.PBM && out.format != Snapshot {
			return exit.Inputf("%d ranks can write only a .pbm or a %s file, band by band; convert it afterwards", ranks, snapfile.Extension)
		}
	}
	if slices.Contains(textFormats, out.format) || target.Force {
		return nil
	}
	return out.dest.CheckBinary(string(out.format))
}

// IsStream reports whether the grid goes to a pipe, a device or the like.
func (out *Output) IsStream() bool { return out.dest.IsStream() }

// Check refuses a text that would be enormous. A run calls it on its first
// generation, so that no result is refused once it has been computed.
func (out *Output) Check(t *tile.Torus) error {
	if err := out.checkTorusSize(t); err != nil {
		return err
	}
	out.warnOfB0(t.Rule(), (*cells.Grid)(t).Topology())
	out.noteTorusLosses(t)
	return nil
}

// CheckFrame is Check for a torus that holds a frame of the plane, and is written as the plane.
func (out *Output) CheckFrame(t *tile.Torus) error {
	if err := out.checkTorusSize(t); err != nil {
		return err
	}
	out.notePlaneLosses(t.Rule())
	return nil
}

func (out *Output) checkTorusSize(t *tile.Torus) error {
	if err := out.checkMAT(int64(t.Width()), int64(t.Height())); err != nil || out.target.Force {
		return err
	}
	if size := textSize(out.format, t.Width(), t.Height(), func() float64 { return float64(t.Population()) }); size > maxText {
		return exit.Inputf("as %s this %dx%d grid would take about %s; write a .pbm or a %s, or give --force",
			out.format, t.Width(), t.Height(), humanize.IBytes(uint64(size)), snapfile.Extension)
	}
	return nil
}

// textSize estimates the bytes of a text format. It is zero for the others.
func textSize(format pattern.Format, width, height int, population func() float64) float64 {
	area := float64(width) * float64(height)
	switch format {
	case pattern.Cells, pattern.Stars:
		return area
	case pattern.Matrix, pattern.CSV:
		return 2 * area
	case pattern.Life106:
		return population() * float64(len(strconv.Itoa(width))+len(strconv.Itoa(height))+2)
	case pattern.RLE:
		// If cells are independent, this many live runs take some 3 bytes each, with their gaps.
		live := population()
		return 3 * live * (1 - live/area)
	}
	return 0
}

// Write writes a torus, in the manner of [outfile.Dest.Write].
func (out *Output) Write(ctx context.Context, t *tile.Torus) error {
	switch target := out.target; {
	case target.Comm.Size() == 1:
		return out.dest.Write(ctx, func(w io.Writer) error { return out.encode(w, t) })
	case out.format == Snapshot:
		return snapfile.Save(target.FS, target.Path, t)
	default:
		return snapfile.SavePBM(target.FS, target.Path, t)
	}
}

func (out *Output) encode(w io.Writer, t *tile.Torus) error {
	if out.format == Snapshot {
		return snapfile.Write(w, t)
	}
	return out.wrapper.Write(w, func(w io.Writer) error {
		return encode.Torus(w, t, nil, out.options())
	})
}

func (out *Output) options() encode.Options {
	return encode.Options{Format: string(out.format), Variable: out.variable}
}
