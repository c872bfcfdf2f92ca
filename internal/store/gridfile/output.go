package gridfile

import (
	"bufio"
	"cmp"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/term"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// maxText is the most bytes of text that are written without --force.
const maxText = 1 << 30

var wrappers = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
}

// A Target says where and how to write a grid.
type Target struct {
	Path   string         // a file, or Standard
	Format pattern.Format // --format, from ParseFormat; by default the extension decides, and standard output gets RLE
	Force  bool           // --force: allow an enormous text, or binary on a terminal
	Stdout io.Writer
	Input  string    // the path that the command reads, which must not be overwritten
	Comm   comm.Comm // comm.Solo if nil
	FS     vfs.FS    // vfs.OS if nil
}

// An Output is a target that has been found usable.
type Output struct {
	target  Target
	format  pattern.Format
	wrapper string
}

// NewOutput refuses a target that cannot be written, whatever the grid.
func NewOutput(target Target) (*Output, error) {
	if target.Comm == nil {
		target.Comm = comm.Solo{}
	}
	if target.FS == nil {
		target.FS = vfs.OS{}
	}
	out := &Output{target: target}
	if err := comm.FirstError(target.Comm, out.choose()); err != nil {
		return nil, err
	}
	if target.Path != Standard {
		if err := atomicfile.CheckShared(target.FS, target.Comm, target.Path); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (out *Output) choose() (err error) {
	target := out.target
	if out.format, out.wrapper, err = chooseFormat(target); err != nil {
		return err
	}
	if ranks := target.Comm.Size(); ranks > 1 {
		info, err := target.FS.Stat(target.Path)
		isStream := target.Path == Standard || err == nil && atomicfile.IsStream(info)
		if isStream || out.wrapper != "" || out.format != pattern.PBM && out.format != Snapshot {
			return exit.Inputf("%d ranks can write only a .pbm or a %s file, band by band; convert it afterwards", ranks, snapfile.Extension)
		}
	}
	if target.Path != Standard {
		return CheckNotInput(target.Path, target.Input)
	}
	if file, ok := target.Stdout.(*os.File); ok && term.IsTerminal(int(file.Fd())) && !slices.Contains(textFormats, out.format) && !target.Force {
		return exit.Inputf("%s is binary, and standard output is a terminal; redirect it, name a file, or give --force", out.format)
	}
	return nil
}

// CheckNotInput refuses an output that is the input, under whatever name.
func CheckNotInput(output, input string) error {
	if input == "" || input == Standard || output == Standard {
		return nil
	}
	written, writtenErr := os.Stat(output)
	read, readErr := os.Stat(input)
	if writtenErr == nil && readErr == nil && read.Mode().IsRegular() && os.SameFile(written, read) {
		return exit.Inputf("%s is the input, which is never overwritten; choose another name", output)
	}
	return nil
}

// Check refuses a text that would be enormous. A run calls it on its first
// generation, so that no result is refused once it has been computed.
func (out *Output) Check(t *tile.Torus) error {
	if out.target.Force {
		return nil
	}
	if size := textSize(t, out.format); size > maxText {
		return exit.Inputf("as %s this %dx%d grid would take about %s; write a .pbm or a %s, or give --force",
			out.format, t.Width(), t.Height(), humanize.IBytes(uint64(size)), snapfile.Extension)
	}
	return nil
}

// textSize estimates the bytes of a text format. It is zero for the others.
func textSize(t *tile.Torus, format pattern.Format) float64 {
	area := float64(t.Width()) * float64(t.Height())
	switch format {
	case pattern.Cells, pattern.Stars:
		return area
	case pattern.Matrix, pattern.CSV:
		return 2 * area
	case pattern.Life106:
		return float64(t.Population()) * float64(len(strconv.Itoa(t.Width()))+len(strconv.Itoa(t.Height()))+2)
	case pattern.RLE:
		// If cells are independent, this many live runs take some 3 bytes each, with their gaps.
		live := float64(t.Population())
		return 3 * live * (1 - live/area)
	}
	return 0
}

// Write writes a torus. A file appears whole or not at all.
func (out *Output) Write(t *tile.Torus) error { return out.write(t, nil) }

func (out *Output) write(t *tile.Torus, corner *image.Point) error {
	target := out.target
	switch {
	case target.Path == Standard:
		if err := out.encode(target.Stdout, t, corner); err != nil {
			return fmt.Errorf("cannot write standard output: %w", vfs.Cause(err))
		}
		return nil
	case out.format == Snapshot:
		return snapfile.Save(target.FS, target.Path, t)
	case target.Comm.Size() > 1:
		return atomicfile.WriteShared(target.FS, target.Comm, target.Path, func(file vfs.File) error { return writePBMBand(file, t) })
	}
	return atomicfile.Write(target.FS, target.Path, func(w io.Writer) error { return out.encode(w, t, corner) })
}

func (out *Output) encode(w io.Writer, t *tile.Torus, corner *image.Point) error {
	if out.format == Snapshot {
		return snapfile.Write(w, t)
	}
	options := pattern.WriteOptions{Format: out.format, Corner: corner}
	if out.wrapper == "" {
		return pattern.Write(w, t, options)
	}
	wrapped, err := wrappers[out.wrapper](w)
	if err != nil {
		return err
	}
	if err := pattern.Write(wrapped, t, options); err != nil {
		wrapped.Close()
		return err
	}
	return wrapped.Close()
}

// writePBMBand writes this rank's rows, whose offset follows from the size alone.
func writePBMBand(file io.WriterAt, t *tile.Torus) error {
	grid := (*cells.Grid)(t)
	top, end := grid.Band()
	header := fmt.Appendf(nil, "P4\n%d %d\n", t.Width(), t.Height())
	var err error
	if top == 0 {
		_, err = file.WriteAt(header, 0)
	}
	packed := make([]byte, grid.PackedSize())
	band := bufio.NewWriterSize(io.NewOffsetWriter(file, int64(len(header))+int64(top)*int64(len(packed))), 1<<20)
	for y := top; y < end && err == nil; y++ {
		t.Row(y, packed)
		_, err = band.Write(packed)
	}
	return cmp.Or(err, band.Flush())
}
