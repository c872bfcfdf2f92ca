package plane

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Digest identifies the live cells and where they are, at the cost of the distinct
// nodes. Digests are stored and promised to scripts, so this must never change:
//
// Every node has a 128-bit value. That of an empty node is 0. That of a leaf has
// the cell (x, y) in bit 8y+x. That of any other node is the XXH3-128 hash, with the
// node's level as the seed, of its quadrants' values in reading order, each as 16
// little-endian bytes. The digest is the value of the node that [Plane.Root]
// describes, as 16 big-endian bytes.
func (p Plane) Digest() [16]byte {
	root, _ := p.Root()
	ofLeaf := func(cells uint64) xxh3.Uint128 { return xxh3.Uint128{Lo: cells} }
	return Fold(root, ofLeaf, func(level int, quadrants [4]xxh3.Uint128) xxh3.Uint128 {
		var message [64]byte
		for i, q := range quadrants {
			binary.LittleEndian.PutUint64(message[16*i:], q.Lo)
			binary.LittleEndian.PutUint64(message[16*i+8:], q.Hi)
		}
		return xxh3.Hash128Seed(message[:], uint64(level))
	}).Bytes()
}
