// Package macrocell turns a plane into Golly's Macrocell text, node for node, and
// that text back into the plane. Package pattern reads the headers of other programs' files.
//
// After its header, a file lists the distinct nodes of a quadtree, children before
// parents, so the root comes last. Nodes are numbered from 1, and 0 is empty:
//
//	.*$..*$***$    a leaf of 8x8 cells; $ ends a row
//	4 1 0 0 1      a node of 2^4 cells a side, and its quadrants in reading order
package macrocell

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Magic starts every file.
const Magic = "[M2]"

// Write writes a plane with its rule and generation.
func Write(w io.Writer, p plane.Plane) error { return WriteBounded(w, p, "") }

// WriteBounded is [Write] for the cells of a grid with a suffix, such as "T30,20".
func WriteBounded(w io.Writer, p plane.Plane, suffix string) error {
	if suffix != "" {
		suffix = ":" + suffix
	}
	out := bufio.NewWriterSize(w, 64<<10) // its first error sticks until Flush
	fmt.Fprintf(out, "%s (lifebatch)\n#R %v%s\n", Magic, p.Rule, suffix)
	if p.Generation > 0 {
		fmt.Fprintf(out, "#G %d\n", p.Generation)
	}
	nodes := nodeWriter{out: out, leaves: map[uint64]int64{}}
	root, _ := p.Root()
	plane.Fold(root, nodes.leaf, nodes.branch)
	return out.Flush()
}

const (
	// mostKnownLeaves bounds the writer's memory. In chaos nearly all leaves differ, and a
	// list of them would be four times the pattern. A file may have a leaf twice.
	mostKnownLeaves = 200_000
	// chaoticLeaves are written without a look-up after the list has filled with few
	// repeats. Looking them up would take most of the time.
	chaoticLeaves = 8 * mostKnownLeaves
)

// A nodeWriter's methods write a node, and return its number.
type nodeWriter struct {
	out       *bufio.Writer
	lines     int64
	hasFailed bool

	leaves    map[uint64]int64
	repeats   int // since leaves was cleared
	unchecked int // how many more leaves to write without a look-up
}

func (w *nodeWriter) emit(line []byte) int64 {
	_, err := w.out.Write(append(line, '\n'))
	w.lines, w.hasFailed = w.lines+1, err != nil
	return w.lines
}

func (w *nodeWriter) leaf(cells uint64) int64 {
	if w.hasFailed {
		return 0
	}
	if w.unchecked > 0 {
		w.unchecked--
		return w.emit(appendLeaf(w.out.AvailableBuffer(), cells))
	}
	if number, isKnown := w.leaves[cells]; isKnown {
		w.repeats++
		return number
	}
	if len(w.leaves) == mostKnownLeaves {
		if w.repeats < mostKnownLeaves/4 {
			w.unchecked = chaoticLeaves
		}
		clear(w.leaves)
		w.repeats = 0
	}
	number := w.emit(appendLeaf(w.out.AvailableBuffer(), cells))
	w.leaves[cells] = number
	return number
}

func (w *nodeWriter) branch(level int, quadrants [4]int64) int64 {
	if w.hasFailed {
		return 0
	}
	line := strconv.AppendInt(w.out.AvailableBuffer(), int64(level), 10)
	for _, number := range quadrants {
		line = strconv.AppendInt(append(line, ' '), number, 10)
	}
	return w.emit(line)
}

// appendLeaf leaves out the dead cells that end a row, and the empty rows at the bottom.
func appendLeaf(line []byte, cells uint64) []byte {
	for ; cells != 0; cells >>= 8 {
		row := uint8(cells)
		end := len(line) + bits.Len8(row)
		line = append(binary.LittleEndian.AppendUint64(line, rowText[row])[:end], '$')
	}
	return line
}

// rowText has the eight characters of each row, the first in the low byte.
var rowText = func() (text [256]uint64) {
	for row := range text {
		for x := range 8 {
			text[row] |= uint64(".*"[row>>x&1]) << (8 * x)
		}
	}
	return text
}()
