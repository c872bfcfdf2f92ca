package hashlife

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	leafLevel = 5             // a level is the base-2 logarithm of a square's side
	baseLevel = leafLevel + 1 // the kernel solves these
	// levels counts those from 0 to 65, where a step of 2^62 generations starts.
	levels = 66
)

// An id names a square of cells, or is a mark that stands in for one.
//
//	0                  empty, at any level
//	1 to 2^30          a node, by its place in the table of nodes
//	leafBit + 1 to ... a leaf, by its place in the table of leaves
//	firstMark and up   a mark
type id = uint32

const (
	leafBit id = 1 << 31

	firstMark id = 1<<32 - 3
	shortMark id = firstMark // as a quadrant: the node is a short problem
	claimed   id = 1<<32 - 2 // as a result: some worker is solving the node
	unsolved  id = 1<<32 - 1
)

// A node is a square's quadrants in reading order, and its result: its centre,
// after as many generations as a quarter of its side.
//
// A shorter step of a square has a node of its own, a short problem, whose quadrants
// are the square's id, shortMark, and the two halves of the number of generations.
// So steps of all sizes are remembered side by side.
type node struct {
	quadrants [4]id
	result    id
}

const nw, ne, sw, se = 0, 1, 2, 3

// squares returns those quadrants that are ids.
func (n *node) squares() []id {
	if n.quadrants[ne] == shortMark {
		return n.quadrants[:1]
	}
	return n.quadrants[:]
}

// A step is how far squares of some level are taken.
type step struct {
	level       int
	generations int64 // from 1 to a full step's
}

func fullStep(level int) step { return step{level, 1 << (level - 2)} }

func (s step) isShort() bool { return uint64(s.generations) < 1<<(s.level-2) }

// halves returns the steps of the level below that make this one. The first is full,
// or else has no generations.
func (s step) halves() (first, second step) {
	first = step{level: s.level - 1}
	if s.generations > fullStep(first.level).generations {
		first = fullStep(first.level)
	}
	return first, step{first.level, s.generations - first.generations}
}

// A key is a node's quadrants in two words, each with its western one in the low half.
type key struct{ north, south uint64 }

func pair(west, east id) uint64 { return uint64(west) | uint64(east)<<32 }

func keyOf(nw, ne, sw, se id) key { return key{pair(nw, ne), pair(sw, se)} }

func (n *node) key() key {
	q := &n.quadrants
	return key{uint64(q[nw]) | uint64(q[ne])<<32, uint64(q[sw]) | uint64(q[se])<<32}
}

// set makes an unsolved node. It writes each field in place, since a wide copy of
// narrow values that were just written stalls the CPU.
func (n *node) set(k key) {
	q := &n.quadrants
	q[nw], q[ne], q[sw], q[se], n.result = id(k.north), id(k.north>>32), id(k.south), id(k.south>>32), unsolved
}

func (k key) quadrants() [4]id {
	return [4]id{id(k.north), id(k.north >> 32), id(k.south), id(k.south >> 32)}
}

// across returns the square that lies half in each of two, side by side.
func across(west, east key) key {
	return key{west.north>>32 | east.north<<32, west.south>>32 | east.south<<32}
}

// down returns the square that lies half in each of two, one above the other.
func down(north, south key) key { return key{north.south, south.north} }

// Any large odd numbers with well-mixed bits would do.
const northFactor, southFactor = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93

func (k key) hash() uint32 { return uint32((k.north*northFactor + k.south*southFactor) >> 32) }

type leaf = kernel.Leaf

func hashOfLeaf(l *leaf) uint32 {
	return uint32(xxh3.Hash((*[unsafe.Sizeof(*l)]byte)(unsafe.Pointer(l))[:]))
}

// centreOf returns the leaf in the middle of four.
func centreOf(square [4]*leaf) (centre leaf) {
	const half, westOfRows = len(centre) / 2, 0x0000ffff_0000ffff
	middle := func(west, east uint64) uint64 { return west>>16&westOfRows | east&westOfRows<<16 }
	for i := range half {
		centre[i] = middle(square[nw][half+i], square[ne][half+i])
		centre[half+i] = middle(square[sw][i], square[se][i])
	}
	return centre
}
