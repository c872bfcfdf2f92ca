package codegen

import "fmt"

// planeStride separates the sixteen arrays of a board. As a constant it costs
// no register. The half page matters: x86 delays a load that has the low twelve
// bits of a recent store's address, and with arrays spread finely over the page
// most loads do. Two groups of eight just fit an eight-way L1 cache.
const planeStride = 64<<10 + 2048

// lineStride separates plain rows, and holds the widest tile's.
const lineStride = 1024 + 3*64

// The sizes of a block board, which the kernel package draws.
const (
	blockSide   = 24
	blockMargin = 4
	windowSide  = blockSide + 2*blockMargin
	// stripStride holds 64 blocks, and puts strips in different sets of the cache.
	stripStride = 64*4*blockSide + 192
	// plainStride holds a row of 64 blocks, and what storeChunk spoils.
	plainStride = 256
)

// A cursor is a pointer that a loop is given. The work area, the list of lanes
// and the terms stay put; the others move each turn.
type cursor int

const (
	work cursor = iota
	lanes
	source
	target
	above
	below
	firstLayer  // a plain row for each layer
	firstTerm   = firstLayer + 8
	cursorCount = firstTerm + 8
)

func (c cursor) moves() bool { return source <= c && c < firstTerm }

// slotSize holds the widest vector.
const slotSize = 64

// patterns are the constants that loops use, each repeated across a slot.
var patterns = []uint32{
	0x01010101, 0x0f0f0f0f, 0x33333333, 0x55555555, 0x80808080,
	blockCells, blockSides, blockCells | 1<<28, 1, 2, 4,
}

// The slots of the work area, each one vector.
const (
	slotNibbleCounts = iota
	slotDead         // the four functions of a cell that a rule's term can be
	slotCell
	slotNotCell
	slotAlive
	slotFirstTerm // the two terms that are constants
	slotLastTerm
	slotChanges                     // what stepSoups found
	slotStreams                     // two slots for each of the four words of the streams that drawRows uses
	slotSubkeys  = slotStreams + 8  // six of four words, for startStreams
	slotCounters = slotSubkeys + 24 // carry-save counters of weights 1, 2, 4 and 8, then sums of weight 16
	slotSpills   = slotCounters + 5
	spillSlots   = 256 // more than the gates of any circuit
	slotPatterns = slotSpills + spillSlots
)

func layoutConstants() string {
	out := "package kernel\n\nconst (\n"
	for _, constant := range []struct {
		name  string
		value int
	}{
		{"planeStride", planeStride}, {"lineStride", lineStride}, {"stripStride", stripStride},
		{"plainStride", plainStride}, {"chunkBlocks", chunkBlocks}, {"blockSide", blockSide}, {"blockMargin", blockMargin}, {"windowSide", windowSide},
		{"atWork", int(work)}, {"atLanes", int(lanes)}, {"atSource", int(source)}, {"atTarget", int(target)},
		{"atAbove", int(above)}, {"atBelow", int(below)}, {"atFirstLayer", int(firstLayer)},
		{"atFirstTerm", int(firstTerm)}, {"cursorCount", int(cursorCount)},
		{"slotSize", slotSize}, {"slotNibbleCounts", slotNibbleCounts},
		{"slotDead", slotDead}, {"slotCell", slotCell}, {"slotNotCell", slotNotCell}, {"slotAlive", slotAlive},
		{"slotFirstTerm", slotFirstTerm}, {"slotLastTerm", slotLastTerm},
		{"slotChanges", slotChanges}, {"slotStreams", slotStreams}, {"slotSubkeys", slotSubkeys}, {"soupColumns", soupColumns}, {"slotCounters", slotCounters}, {"slotPatterns", slotPatterns}, {"slotCount", slotPatterns + len(patterns)},
	} {
		out += fmt.Sprintf("%s = %d\n", constant.name, constant.value)
	}
	return out + fmt.Sprintf(")\n\nvar patterns = %#v\n", patterns)
}
