package encode

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/matfile"
)

// NPYMagic starts a NumPy file.
const NPYMagic = "\x93NUMPY"

// NPYHeaderSize leaves room for any shape of three dimensions, so that a count can be
// changed in place. NumPy pads to the same size.
const NPYHeaderSize = 128

// NPYHeader describes an array of two or three dimensions, with a byte for each cell.
func NPYHeader(shape ...uint64) []byte {
	const version = "\x01\x00"
	const textSize = NPYHeaderSize - len(NPYMagic+version) - 2
	var sides []string
	for _, side := range shape {
		sides = append(sides, strconv.FormatUint(side, 10))
	}
	text := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%s), }", strings.Join(sides, ", "))
	header := binary.LittleEndian.AppendUint16([]byte(NPYMagic+version), uint16(textSize))
	return fmt.Appendf(header, "%-*s\n", textSize-1, text)
}

func encodeNPY(out *output) {
	out.Write(NPYHeader(uint64(out.height), uint64(out.width)))
	out.spellRows("\x00", "\x01", "", "")
}

func encodeMAT(out *output) {
	window, _ := cells.NewWhole(64, 64) // too small to be refused
	out.err = matfile.Write(out, out.variable, out.width, out.height, func(left, top int, rows *[64]uint64) {
		grid := (*cells.Grid)(out.torus)
		if grid == nil {
			out.plane.CopyTo(window, plane.Point{X: int64(out.corner.X + left), Y: int64(out.corner.Y + top)})
			grid, left, top = window, 0, 0
		}
		for y := range rows {
			rows[y] = grid.Word(left, top+y)
		}
	})
}
