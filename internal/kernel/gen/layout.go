package main

import "fmt"

// planeStride separates the sixteen arrays of a board. As a constant it costs
// no register. The half page matters: x86 delays a load that has the low twelve
// bits of a recent store's address, and with arrays spread finely over the page
// most loads do. Two groups of eight just fit an eight-way L1 cache.
const planeStride = 64<<10 + 2048

// lineStride separates plain rows, and holds the widest tile's.
const lineStride = 1024 + 3*64

// A cursor is a pointer that a loop is given. The work area and the terms stay
// put; the others move by one vector each turn.
type cursor int

const (
	work cursor = iota
	source
	target
	above
	below
	firstLayer  // a plain row for each layer
	firstTerm   = firstLayer + 8
	cursorCount = firstTerm + 8
)

func (c cursor) moves() bool { return c != work && c < firstTerm }

// slotSize holds the widest vector.
const slotSize = 64

// The slots of the work area, each one vector.
const (
	slotBits01 = iota // each of these six is a byte repeated
	slotBits0F
	slotBits33
	slotBits55
	slotBits80
	slotNibbleCounts
	slotDead // the four functions of a cell that a rule's term can be
	slotCell
	slotNotCell
	slotAlive
	slotFirstTerm // the two terms that are constants
	slotLastTerm
	slotCounters // carry-save counters of weights 1, 2, 4 and 8, then sums of weight 16
	slotParked   = slotCounters + 5
	slotCount    = slotParked + 20
)

func layoutConstants() string {
	out := "package kernel\n\nconst (\n"
	for _, constant := range []struct {
		name  string
		value int
	}{
		{"planeStride", planeStride}, {"lineStride", lineStride},
		{"atWork", int(work)}, {"atSource", int(source)}, {"atTarget", int(target)},
		{"atAbove", int(above)}, {"atBelow", int(below)}, {"atFirstLayer", int(firstLayer)},
		{"atFirstTerm", int(firstTerm)}, {"cursorCount", int(cursorCount)},
		{"slotSize", slotSize},
		{"slotBits01", slotBits01}, {"slotBits0F", slotBits0F}, {"slotBits33", slotBits33},
		{"slotBits55", slotBits55}, {"slotBits80", slotBits80}, {"slotNibbleCounts", slotNibbleCounts},
		{"slotDead", slotDead}, {"slotCell", slotCell}, {"slotNotCell", slotNotCell}, {"slotAlive", slotAlive},
		{"slotFirstTerm", slotFirstTerm}, {"slotLastTerm", slotLastTerm},
		{"slotCounters", slotCounters}, {"slotCount", slotCount},
	} {
		out += fmt.Sprintf("%s = %d\n", constant.name, constant.value)
	}
	return out + ")\n"
}
