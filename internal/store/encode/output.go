package encode

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"iter"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/bitrow"
	"github.com/lifebatch/lifebatch/tile"
)

const bufferSize = 64 << 10

// An output is a torus, or a frame of the plane, on its way to a file. Encoders need
// not check their writes: the buffer keeps the first error, and pieces and runs stop at it.
type output struct {
	*bufio.Writer
	torus *tile.Torus // nil for the plane
	plane plane.Plane // of a torus, only its rule and generation

	frame         plane.Rect  // the cells that are written, in Golly's coordinates
	width, height int         // of the frame
	corner        image.Point // likewise
	suffix        string      // the edges, unless the cells are a box of the plane
	variable      string      // see Options
	err           error       // of an encoder itself
}

func newOutput(w io.Writer, p plane.Plane, within plane.Rect) *output {
	size := int(min(bufferSize, 64+2*float64(within.Width)*float64(within.Height)))
	return &output{
		Writer: bufio.NewWriterSize(w, size), plane: p, frame: within,
		width: int(within.Width), height: int(within.Height), corner: frame.ToImage(within).Min,
	}
}

func (out *output) hasFailed() bool {
	_, err := out.Write(nil)
	return err != nil
}

// pieces yields the packed cells in reading order, each piece with the place of
// its first cell. A piece is a row or part of one, since on a flat torus a whole
// row would be a second copy of the cells. The caller may change it.
func (out *output) pieces() iter.Seq2[image.Point, []byte] {
	buffer := make([]byte, min(bufferSize, bitrow.PaddedSize(out.width)))
	return func(yield func(image.Point, []byte) bool) {
		if out.torus == nil {
			frame.Pieces(out.plane, out.frame, buffer)(func(at image.Point, piece []byte) bool { return !out.hasFailed() && yield(at, piece) })
			return
		}
		for y := range out.height {
			x := 0
			for piece := range (*cells.Grid)(out.torus).Pieces(y, buffer) {
				if out.hasFailed() || !yield(image.Pt(x, y), piece) {
					return
				}
				x += 8 * len(piece)
			}
		}
	}
}

// runs yields the first cell and the length of each run of live cells, in reading
// order. A long run may come in parts.
func (out *output) runs() iter.Seq2[image.Point, int] {
	return func(yield func(image.Point, int) bool) {
		// Where there is a live cell in most words, reading them all is quicker than the tree.
		if out.torus == nil && (out.frame.IsEmpty() || frame.Density(out.plane.Population(), out.frame) < 1.0/64) {
			const bytesPerLeaf = 160 // in a row of leaves, with the rows of nodes above it
			leaves := min(out.plane.Population().Float64(), float64(out.width)/8+1)
			if leaves*bytesPerLeaf > float64(memory.Limit()) {
				out.err = fmt.Errorf("%w %dx%d: the rows are too long to be listed in memory; write Macrocell", tile.ErrSize, out.width, out.height)
				return
			}
			for run := range out.plane.Runs(out.frame) {
				if out.hasFailed() || !yield(image.Pt(int(run.X), int(run.Y)).Sub(out.corner), int(run.Length)) {
					return
				}
			}
			return
		}
		for at, piece := range out.pieces() {
			for start, end := range bitrow.LiveRuns(bitrow.Padded(piece)) {
				if !yield(image.Pt(at.X+start, at.Y), end-start) {
					return
				}
			}
		}
	}
}

// spellRows writes every cell as dead or alive, which have the same length,
// with a separator between cells and an end after each row.
func (out *output) spellRows(dead, alive, separator, end string) {
	var spellings [256][]byte
	for eight := range spellings {
		for bit := range 8 {
			cell := dead
			if eight<<bit&0x80 != 0 {
				cell = alive
			}
			spellings[eight] = append(spellings[eight], cell+separator...)
		}
	}
	for at, piece := range out.pieces() {
		last := len(piece) - 1
		for _, eight := range piece[:last] {
			out.Write(spellings[eight])
		}
		spelling := spellings[piece[last]]
		if left := out.width - at.X - 8*last; left <= 8 {
			out.Write(spelling[:left*(len(dead)+len(separator))-len(separator)])
			out.WriteString(end)
		} else {
			out.Write(spelling)
		}
	}
}
