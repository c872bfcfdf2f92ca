package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// This file moves blocks between plain rows and the board.

const (
	// ChunkBlocks is how many blocks side by side are moved at once.
	ChunkBlocks = chunkBlocks
	// ChunkReads is the bytes of each row that LoadChunk reads.
	ChunkReads = 32

	chunkLanes = 8 // at most
)

// LoadChunk sets both copies of a chunk from plain rows. Its first block is in
// column x and row y. Up to half of it may hang over either side of the board.
// If the lines go on for long enough, a chunk further down is prefetched.
func (b *Board) LoadChunk(x, y int, lines []byte, stride int) {
	if b.rowOffsets[1] != uint32(stride) {
		for row := range b.rowOffsets {
			b.rowOffsets[row] = uint32(row * stride)
		}
	}
	lanes := min(b.Lanes(), chunkLanes)
	b.at[atLanes], b.at[atSource] = (*byte)(unsafe.Pointer(&b.rowOffsets)), &lines[:(BlockSide-1)*stride+ChunkReads][0]
	if b.at[atAbove] = b.at[atSource]; len(lines)/(3*BlockSide) > stride {
		b.at[atAbove] = &lines[2*BlockSide*stride]
	}
	at := blocksAt + x*stripStride + int(PlaceOf(0, y))
	b.at[atTarget], b.at[atBelow] = &b.memory[at], &b.memory[at+copyStride]
	b.loadChunk(&b.at, BlockSide>>bits.TrailingZeros(uint(lanes)), lanes*stride, 0)
}

// PlainRows has the cells of a row of blocks, three bytes for each.
type PlainRows [BlockSide][plainStride]byte

// StoreChunk writes a chunk of one copy to plain rows, from the x-th block of them
// on. It spoils the next few blocks.
func (b *Board) StoreChunk(copy int, place Place, to *PlainRows, x int) {
	b.at[atSource], b.at[atTarget] = &b.memory[blocksAt+copy&1*copyStride+int(place)], &to[0][x&(BlocksAcross-1)*BlockSide/8]
	b.storeChunk(&b.at, BlockSide>>bits.TrailingZeros(uint(min(b.Lanes(), chunkLanes))), 0, 0)
}

// Compare finds the cells under a mask in which one word of each row differs from
// the first word of other rows. It returns a bit for each row that has any.
func (r *PlainRows) Compare(word int, mask uint64, others Run, flips *[BlockSide]uint64) (changed uint64) {
	own, other := unsafe.Pointer(&r[0][8*word:][:8][0]), unsafe.Pointer(&others.Bytes[:(others.Rows()-1)*others.Stride()+8][0])
	for y := min(others.Rows(), BlockSide) - 1; y >= 0; y-- {
		differing := (eightBytes(own, y*len(r[0])) ^ eightBytes(other, y*others.Stride())) & mask
		flips[y], changed = differing, 2*changed+(differing|-differing)>>63
	}
	return changed
}

// Merge is Compare, but makes the other rows agree.
func (r *PlainRows) Merge(word int, mask uint64, others Run) (changed bool) {
	own, other := unsafe.Pointer(&r[0][8*word:][:8][0]), unsafe.Pointer(&others.Bytes[:(others.Rows()-1)*others.Stride()+8][0])
	var all uint64
	for from, to, end := 0, 0, min(others.Rows(), BlockSide)*len(r[0]); from < end; from, to = from+len(r[0]), to+others.Stride() {
		before := eightBytes(other, to)
		differing := (eightBytes(own, from) ^ before) & mask
		binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(other, to))[:], before^differing)
		all |= differing
	}
	return all != 0
}

func eightBytes(base unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(base, at))[:])
}
