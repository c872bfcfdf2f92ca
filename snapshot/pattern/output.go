package pattern

import (
	"bufio"
	"image"
	"io"
	"iter"

	"github.com/lifebatch/lifebatch/tile"
)

// An output is a torus on its way to a file. Encoders need not check their
// writes: the buffer keeps the first error for Flush, and rows stops at it.
type output struct {
	*bufio.Writer
	torus  *tile.Torus
	corner image.Point // of the top left cell, in Golly's coordinates
	packed []byte      // the row at hand
	plane  bool        // the cells are a box of the plane, not a torus
}

func newOutput(w io.Writer, t *tile.Torus, corner *image.Point) (*output, error) {
	var b budget
	b.addTorus(t)
	packed, err := b.packedRow(t.Width())
	if err != nil {
		return nil, err
	}
	size := int(min(bufferSize, 64+2*int64(t.Width())*int64(t.Height())))
	out := &output{Writer: bufio.NewWriterSize(w, size), torus: t, packed: packed, plane: corner != nil}
	if out.corner = centred(image.Pt(t.Width(), t.Height())).Min; out.plane {
		out.corner = *corner
	}
	return out, nil
}

// rows yields each row in the same padded buffer.
func (out *output) rows() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for y := range out.torus.Height() {
			if _, err := out.Write(nil); err != nil {
				return
			}
			if out.torus.Row(y, out.packed); !yield(y, out.packed) {
				return
			}
		}
	}
}

// rowBytes is the length of a packed row without its padding.
func (out *output) rowBytes() int { return (out.torus.Width() + 7) / 8 }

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
	last := out.rowBytes() - 1
	lastLength := (out.torus.Width()-8*last)*(len(dead)+len(separator)) - len(separator)
	for _, packed := range out.rows() {
		for _, eight := range packed[:last] {
			out.Write(spellings[eight])
		}
		out.Write(spellings[packed[last]][:lastLength])
		out.WriteString(end)
	}
}
