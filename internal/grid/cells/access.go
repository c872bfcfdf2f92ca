package cells

import (
	"encoding/binary"
	"math/bits"
)

// The methods in this file take the torus's coordinates. A row that another
// rank owns reads as dead and ignores writes, so every rank can load the same
// file and keep only its band.

// PackedSize returns the bytes in a packed row: the leftmost cell in the first
// byte's top bit, as in a PBM file.
func (g *Grid) PackedSize() int { return (g.width-1)/8 + 1 }

// Alive reports whether a cell is alive.
func (g *Grid) Alive(x, y int) bool {
	return g.owns(y) && g.Line(y - g.top)[x/8]>>(x%8)&1 != 0
}

// Set makes a cell alive or dead.
func (g *Grid) Set(x, y int, alive bool) {
	if !g.owns(y) {
		return
	}
	g.markEdited()
	if cell := &g.Line(y - g.top)[x/8]; alive {
		*cell |= 1 << (x % 8)
	} else {
		*cell &^= 1 << (x % 8)
	}
}

// Pack copies row y into packed.
func (g *Grid) Pack(y int, packed []byte) {
	packed = packed[:g.PackedSize()]
	if !g.owns(y) {
		clear(packed)
		return
	}
	mirrorBytes(packed, g.Line(y - g.top)[:len(packed)])
}

// Unpack replaces row y with packed, ignoring bits past the width.
func (g *Grid) Unpack(y int, packed []byte) {
	if !g.owns(y) {
		return
	}
	g.markEdited()
	line := g.Line(y - g.top)
	mirrorBytes(line, packed[:g.PackedSize()])
	g.ClearPadding(line)
}

func (g *Grid) owns(y int) bool { return g.top <= y && y < g.end }

// mirrorBytes copies src to dst, reversing the bits of each byte.
func mirrorBytes(dst, src []byte) {
	for len(src) >= 8 && len(dst) >= 8 {
		word := binary.LittleEndian.Uint64(src)
		word = word&0x5555555555555555<<1 | word>>1&0x5555555555555555
		word = word&0x3333333333333333<<2 | word>>2&0x3333333333333333
		word = word&0x0f0f0f0f0f0f0f0f<<4 | word>>4&0x0f0f0f0f0f0f0f0f
		binary.LittleEndian.PutUint64(dst, word)
		dst, src = dst[8:], src[8:]
	}
	for i, b := range src {
		dst[i] = bits.Reverse8(b)
	}
}
