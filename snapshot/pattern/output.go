package pattern

import (
	"bufio"
	"image"
	"io"
	"iter"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

// An output is a torus on its way to a file. Encoders need not check their
// writes: the buffer keeps the first error for Flush, and pieces stops at it.
type output struct {
	*bufio.Writer
	torus  *tile.Torus
	corner image.Point // of the top left cell, in Golly's coordinates
	piece  []byte      // a packed row, or part of a long one; whole words
	plane  bool        // the cells are a box of the plane, not a torus
}

func newOutput(w io.Writer, t *tile.Torus, corner *image.Point) *output {
	size := int(min(bufferSize, 64+2*int64(t.Width())*int64(t.Height())))
	out := &output{
		Writer: bufio.NewWriterSize(w, size), torus: t, plane: corner != nil,
		piece: make([]byte, min(bufferSize, paddedSize(t.Width()))),
	}
	if out.corner = centred(image.Pt(t.Width(), t.Height())).Min; out.plane {
		out.corner = *corner
	}
	return out
}

// pieces yields the packed cells in reading order, each piece with the place of
// its first cell. A piece is a row or part of one, since on a flat torus a whole
// row would be a second copy of the cells. The caller may change it.
func (out *output) pieces() iter.Seq2[image.Point, []byte] {
	return func(yield func(image.Point, []byte) bool) {
		for y := range out.torus.Height() {
			x := 0
			for piece := range (*cells.Grid)(out.torus).Pieces(y, out.piece) {
				if _, err := out.Write(nil); err != nil || !yield(image.Pt(x, y), piece) {
					return
				}
				x += 8 * len(piece)
			}
		}
	}
}

// padded extends a piece with dead cells to whole words, for liveRuns.
func padded(piece []byte) []byte {
	words := piece[:(len(piece)+7)&^7]
	clear(words[len(piece):])
	return words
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
		if left := out.torus.Width() - at.X - 8*last; left <= 8 {
			out.Write(spelling[:left*(len(dead)+len(separator))-len(separator)])
			out.WriteString(end)
		} else {
			out.Write(spelling)
		}
	}
}
