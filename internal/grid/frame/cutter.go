package frame

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A part is what a square gives to one column of a frame's words. As in a grid's digest,
// the leftmost cell of each byte is its top bit.
type part struct {
	words    plane.Square
	liveRows uint64 // a bit for each word that is not zero
}

var noPart part

// A cutter cuts squares at the border between two columns. It remembers the latest,
// since a crowded frame is nearly always a regular pattern.
type cutter struct {
	known map[plane.Node]*[2]part
	slots []*[2]part // all that were ever made, for reuse
}

const mostKnown = 4096

// cut returns the parts of a square that starts so many cells into a column, which must
// be the same for all. They stay valid until [cutter.trim].
func (c *cutter) cut(n plane.Node, shift uint) *[2]part {
	parts := c.known[n]
	if parts == nil {
		parts = c.newSlot()
		c.known[n], *parts = parts, [2]part{}
		var square plane.Square
		square.Draw(n)
		for y, row := range square {
			parts[0].set(y, row<<shift)
			parts[1].set(y, row>>(64-shift))
		}
	}
	return parts
}

// trim forgets all the squares if there are too many, and reports whether it did.
func (c *cutter) trim() bool {
	isFull := len(c.known) >= mostKnown
	if isFull {
		clear(c.known)
	}
	return isFull
}

func (c *cutter) newSlot() *[2]part {
	if c.known == nil {
		c.known = map[plane.Node]*[2]part{}
	}
	if len(c.known) == len(c.slots) {
		c.slots = append(c.slots, new([2]part))
	}
	return c.slots[len(c.known)]
}

func (p *part) set(y int, cells uint64) {
	if cells != 0 {
		p.words[y] = bits.ReverseBytes64(bits.Reverse64(cells))
		p.liveRows |= 1 << y
	}
}
