package kernel

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A Region is the part of a board that is not halo.
type Region struct {
	Left, Width int // in cells; Left is a multiple of 8
	Top, Height int

	rowSize, pairs int // the board for which the mask was drawn
}

const counterSlots = 5

func (b *Board) prepareCounting() {
	for i := range b.slot(slotNibbleCounts) {
		b.slot(slotNibbleCounts)[i] = byte(bits.OnesCount8(uint8(i % 16)))
	}
}

// Count returns the live cells in a region.
func (b *Board) Count(region Region) int64 {
	region.rowSize, region.pairs = b.rowSize, b.pairs
	if region != b.counted {
		b.drawMask(region)
	}
	counters := b.memory[slotCounters*slotSize:][:counterSlots*slotSize]
	clear(counters)
	b.at[atSource], b.at[atAbove], b.at[atBelow] = &b.memory[b.origin], &b.mask(0)[0], &b.mask(1)[0]
	b.count(&b.at, b.vectorsIn(b.length()), b.vectorSize, 0)

	total := b.countLastColumns(region)
	for weight := range counterSlots - 1 {
		total += cells.CountBits(b.slot(slotCounters + weight)[:b.vectorSize]) << weight
	}
	for lane := 0; lane < b.vectorSize; lane += 8 {
		total += 16 * int64(binary.NativeEndian.Uint64(b.slot(slotCounters + counterSlots - 1)[lane:]))
	}
	return total
}

// mask returns the bits to count in all eight planes of the even or odd rows.
func (b *Board) mask(parity int) []byte {
	return b.memory[workSize+(maskArray+parity)*planeStride:][:b.length()+widest]
}

func (b *Board) drawMask(region Region) {
	b.counted = region
	for parity := range 2 {
		mask := b.mask(parity)
		clear(mask)
		for pair := range b.pairs {
			fill(mask[pair*b.rowSize+region.Left/8:][:region.Width/8], b.layersIn(region, 2*pair+parity))
		}
	}
}

// layersIn returns a bit for each layer whose given row lies in the region.
func (b *Board) layersIn(region Region, row int) (layers byte) {
	for layer := range Layers {
		if uint(2*b.pairs*layer+row-region.Top) < uint(region.Height) {
			layers |= 1 << layer
		}
	}
	return layers
}

// countLastColumns counts the columns that do not fill a byte, which only some
// of the planes have.
func (b *Board) countLastColumns(region Region) (total int64) {
	if region.Width%8 == 0 {
		return 0
	}
	for row := range 2 * b.pairs {
		layers := b.layersIn(region, row)
		start := b.origin + row%2*Layers*planeStride + row/2*b.rowSize + (region.Left+region.Width)/8
		for plane := range region.Width % 8 {
			total += int64(bits.OnesCount8(b.memory[start+plane*planeStride] & layers))
		}
	}
	return total
}
