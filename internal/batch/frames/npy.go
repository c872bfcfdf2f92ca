package frames

import (
	"encoding/binary"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/encode"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
)

// npyHeader describes an array of frame, row and column, with a byte for each cell.
func npyHeader(count uint64, within plane.Rect) []byte {
	return encode.NPYHeader(count, uint64(within.Height), uint64(within.Width))
}

// An unpacker writes a byte for each cell.
type unpacker struct {
	packed   [4096]byte
	unpacked [8 * 4096]byte
}

func (u *unpacker) unpack(w io.Writer, grid gridfile.Grid) error {
	if grid.Torus == nil {
		for at, piece := range frame.Pieces(grid.Plane, grid.Frame, u.packed[:]) {
			if err := u.unpackPiece(w, piece, int(grid.Frame.Width)-at.X); err != nil {
				return err
			}
		}
		return nil
	}
	torus := (*cells.Grid)(grid.Torus)
	for y := range torus.Height() {
		left := torus.Width()
		for piece := range torus.Pieces(y, u.packed[:]) {
			if err := u.unpackPiece(w, piece, left); err != nil {
				return err
			}
			left -= 8 * len(piece)
		}
	}
	return nil
}

// unpackPiece writes part of a row, which has so many cells left.
func (u *unpacker) unpackPiece(w io.Writer, piece []byte, left int) error {
	for i, eight := range piece {
		// The product repeats the byte every 9 bits, which puts each of its bits at the top of a byte.
		spread := uint64(eight) * 0x8040201008040201 & 0x8080808080808080
		binary.LittleEndian.PutUint64(u.unpacked[8*i:], spread>>7)
	}
	_, err := w.Write(u.unpacked[:min(8*len(piece), left)])
	return err
}

// hash returns the hash of what unpack writes.
func (u *unpacker) hash(grid gridfile.Grid) uint64 {
	hasher := xxh3.New()
	_ = u.unpack(hasher, grid) // a hasher takes everything
	return hasher.Sum64()
}
