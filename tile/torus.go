package tile

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// ErrSize is matched by the error for a torus whose sides are out of range, or
// that does not fit in memory.
var ErrSize = cells.ErrSize

// A Torus is a finite grid of cells, at some generation of some rule. Make one with
// [New]. Its opposite edges are joined until [Torus.SetEdges] says otherwise.
//
// Any number of goroutines may read a torus at once, or change different rows.
type Torus cells.Grid

// New returns an empty torus at generation 0, under B3/S23. Each side may be
// from 1 to 2^31-1. A torus that could not be stepped within the machine's
// memory, or the cgroup's, is refused before anything is allocated.
func New(width, height int) (*Torus, error) {
	grid, err := cells.NewWhole(width, height)
	return (*Torus)(grid), err
}

func (t *Torus) grid() *cells.Grid { return (*cells.Grid)(t) }

// Width returns the number of columns.
func (t *Torus) Width() int { return t.grid().Width() }

// Height returns the number of rows.
func (t *Torus) Height() int { return t.grid().Height() }

// Rule returns the rule by which the torus is stepped.
func (t *Torus) Rule() Rule { return Rule{t.grid().Rule()} }

// SetRule changes the rule for the generations to come.
func (t *Torus) SetRule(rule Rule) { t.grid().SetRule(rule.rule) }

// Edges says how the edges are joined, as Golly does after a rule and a colon.
// A new torus that is 30 by 20 has "T30,20".
func (t *Torus) Edges() string { return t.grid().Topology().Suffix(t.Width(), t.Height()) }

// SetEdges changes what lies beyond the edges in the generations to come. It
// takes "wrap", "dead", or a suffix of Golly's that has the torus's own size:
//
//	T30,20     opposite edges are joined, as with "wrap"
//	P30,20     there are dead cells all round, as with "dead"
//	T30+5,20   the top and bottom are joined with a shift; T30,20+5 shifts the sides
//	K30*,20    a Klein bottle, whose top and bottom are joined with a twist; also K30,20* and K30*+1,20
//	C30,20     a cross-surface: both pairs are twisted
//	S30        a sphere: the top is joined to the left, and the bottom to the right
//
// Edges affect only stepping and [Torus.Census]: the coordinates that other methods take
// always wrap as on a torus. After an error the edges are as they were.
func (t *Torus) SetEdges(edges string) error {
	switch edges {
	case "wrap":
		return t.grid().SetTopology(edge.Plain)
	case "dead":
		return t.grid().SetTopology(edge.Dead)
	}
	if !strings.ContainsAny(edges, "0123456789") {
		return fmt.Errorf(`%w %.60q: give "wrap", "dead", or a suffix of Golly's such as %q`, edge.ErrTopology, edges, t.Edges())
	}
	topology, width, height, err := edge.Parse(edges)
	if err != nil {
		return err
	}
	if width != t.Width() || height != t.Height() {
		return fmt.Errorf("%w %.60q: they must have the grid's size, %d,%d", edge.ErrTopology, edges, t.Width(), t.Height())
	}
	return t.grid().SetTopology(topology)
}

// Generation returns the generation that the cells belong to.
func (t *Torus) Generation() int64 { return t.grid().Generation() }

// SetGeneration relabels the cells without stepping them. It panics if the
// generation is negative.
func (t *Torus) SetGeneration(generation int64) {
	if generation < 0 {
		panic("tile: negative generation")
	}
	t.grid().SetGeneration(generation)
}

// Alive reports whether the cell in column x and row y is alive.
func (t *Torus) Alive(x, y int) bool {
	return t.grid().Alive(edge.Wrap(x, t.Width()), edge.Wrap(y, t.Height()))
}

// Set makes the cell in column x and row y alive or dead.
func (t *Torus) Set(x, y int, alive bool) {
	t.grid().Set(edge.Wrap(x, t.Width()), edge.Wrap(y, t.Height()), alive)
}

// Row copies row y into packed, which must hold (Width+7)/8 bytes. The format
// is that of a PBM file and of numpy.packbits: eight cells a byte, the leftmost
// in the top bit, 1 for alive, and zeros after the last cell.
func (t *Torus) Row(y int, packed []byte) { t.grid().Pack(edge.Wrap(y, t.Height()), packed) }

// SetRow replaces row y with cells in the format of [Torus.Row]. Bits after
// the last cell are ignored.
func (t *Torus) SetRow(y int, packed []byte) { t.grid().Unpack(edge.Wrap(y, t.Height()), packed) }

// FillSoup replaces every cell with one that is alive with probability
// density, from 0 to 1. The cells depend on the size, the density and the seed
// alone, on every machine and in every release.
func (t *Torus) FillSoup(density float64, seed uint64) error {
	if !(density >= 0 && density <= 1) {
		return fmt.Errorf("a soup's density must be from 0 to 1, not %v", density)
	}
	t.grid().FillSoup(density, seed)
	return nil
}

// Population counts the live cells.
func (t *Torus) Population() int64 { return t.grid().Population() }

// Digest returns 32 hexadecimal digits that depend on the size and the cells
// alone, in every release. It tells grids apart, but is no defence against
// someone who wants two to collide.
func (t *Torus) Digest() string {
	digest := t.grid().Tally().Digest(t.Width(), t.Height())
	return hex.EncodeToString(digest[:])
}
