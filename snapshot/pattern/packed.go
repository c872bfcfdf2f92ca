package pattern

// The functions here work on rows packed as for tile.Torus.Row.

// setBits makes n cells alive, starting at from.
func setBits(packed []byte, from, n int) {
	if i := from >> 3; n <= 9 && i+1 < len(packed) {
		// Most runs are short, and whether one crosses a byte cannot be predicted.
		mask := ^uint16(0xffff>>n) >> (from & 7)
		packed[i] |= byte(mask >> 8)
		packed[i+1] |= byte(mask)
		return
	}
	for n > 0 {
		offset := from & 7
		count := min(n, 8-offset)
		packed[from>>3] |= ^byte(0xff>>count) >> offset
		from, n = from+count, n-count
	}
}

// lowBits has the lowest bit of every byte.
const lowBits = 0x0101010101010101

// packEight packs a little-endian word of eight bytes that are each 0 or 1.
// The product moves each to its place in the top byte, and no two collide.
func packEight(word uint64) byte { return byte(word * 0x8040201008040201 >> 56) }

// A rowBuilder packs a row whose width is not yet known.
type rowBuilder struct {
	cells []byte
	width int
}

func (r *rowBuilder) add(cell byte) {
	if r.width&7 == 0 {
		r.cells = append(r.cells, 0)
	}
	r.cells[r.width>>3] |= cell << 7 >> (r.width & 7)
	r.width++
}

// addEight is for a row whose width is a multiple of 8 so far.
func (r *rowBuilder) addEight(cells byte) { r.cells, r.width = append(r.cells, cells), r.width+8 }

func (r *rowBuilder) reset() { r.cells, r.width = r.cells[:0], 0 }
