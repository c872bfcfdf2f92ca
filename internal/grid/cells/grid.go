// Package cells stores a torus, or one rank's band of it. It is the layer
// under tile.Torus that the engine and the snapshot code reach into, so that
// no public name has to reveal how cells lie in memory.
//
// Rows lie one after another, a bit a cell: cell x is bit x%8 of byte x/8. A
// row is padded to whole 64-bit words, and bits past the width are always
// zero. Every way of stepping reads and writes this one layout, so the engine
// can change its method between any two passes at no cost.
package cells

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

const (
	// MaxSide is the greatest width or height.
	MaxSide = units.MaxSide
	// MaxHalo is the deepest halo, in cells: one word on either side of a row.
	MaxHalo = 64
)

// ErrSize marks a size that is out of range or does not fit in memory.
var ErrSize = exit.Input(errors.New("unusable size"))

// A Grid is the cells that one rank holds, with their rule, edges, chance and generation.
// It has no exported field, since tile.Torus shares its definition.
type Grid struct {
	width, height    int
	top, end         int // the rows that this rank owns
	lineSize, stride int // the bytes of a row's words, and from one row to the next
	ghosts           int // rows kept above and below the band for the neighbours' edges
	data             []byte
	rule             rule.Rule
	topology         edge.Topology
	paving           edge.Paving
	chance           chance.Chance
	generation       int64
	ranks            comm.Comm
	owner            atomic.Uint64 // the engine that was the last to touch the cells, or 0
}

// New returns one rank's band of an empty torus under B3/S23. It is not collective.
func New(width, height int, ranks comm.Comm) (*Grid, error) {
	if err := CheckSize(width, height, ranks.Size()); err != nil {
		return nil, err
	}
	g := &Grid{width: width, height: height, lineSize: lineSizeOf(width), stride: strideOf(width), rule: rule.Life, ranks: ranks}
	g.top, g.end = comm.Band(ranks, height)
	g.ghosts = ghostsOf(height, ranks.Size())
	g.data = memory.Allocate((g.Rows() + 2*g.ghosts) * g.stride)
	return g, g.SetTopology(edge.Plain)
}

// NewWhole returns an empty torus that one process holds.
func NewWhole(width, height int) (*Grid, error) { return New(width, height, comm.Solo{}) }

// CheckSize reports, without allocating, why a torus could not be stepped on
// that many ranks. The error matches [ErrSize].
func CheckSize(width, height, ranks int) error {
	if width < 1 || height < 1 || width > MaxSide || height > MaxSide {
		return fmt.Errorf("%w %dx%d: each side must be from 1 to %d", ErrSize, width, height, MaxSide)
	}
	if ranks > height {
		return fmt.Errorf("%w %dx%d: each of %d ranks needs a row; use at most %d", ErrSize, width, height, ranks, height)
	}
	rows := integer.CeilDiv(height, ranks) + 2*ghostsOf(height, ranks)
	if need, have := Footprint(width, rows), memory.Limit(); need > have {
		return fmt.Errorf("%w %dx%d: it needs %s of memory and this process may use %s; choose a smaller grid, or spread it over more machines with MPI",
			ErrSize, width, height, humanize.IBytes(uint64(need)), humanize.IBytes(uint64(have)))
	}
	return nil
}

// Footprint returns the bytes needed to hold and step that many rows: the
// cells, and a quarter more for results that wait for the end of a pass.
func Footprint(width, rows int) int64 {
	bytes := int64(strideOf(width)) * int64(rows)
	return bytes + bytes/4
}

// Footprint is [Footprint] for the band, with the edges that it has.
func (g *Grid) Footprint() int64 { return FootprintWith(g.width, g.Rows(), g.topology) }

// FootprintWith adds to [Footprint] the cells along shifted or twisted edges. Distant
// tiles read those, so a pass holds them all back, and on a slender grid they are most of it.
func FootprintWith(width, rows int, t edge.Topology) int64 {
	const sidesSize = 3 * 8 // a row's first word, and the two with its last 64 cells
	var held int64
	if !t.StraightSides() {
		held += int64(min(sidesSize, lineSizeOf(width))) * int64(rows)
	}
	if !t.StraightEnds() {
		held += 3 * int64(lineSizeOf(width)) // the first row, the last, and room to align each tile's part
	}
	return Footprint(width, rows) + held
}

func ghostsOf(height, ranks int) int {
	if ranks == 1 {
		return 0
	}
	return min(MaxHalo, height/ranks)
}

func lineSizeOf(width int) int { return integer.CeilDiv(width, 64) * 8 }

// strideOf makes a long row an odd number of cache lines, so that a column of
// cells spreads over all of the cache's sets whatever the width.
func strideOf(width int) int {
	bytes := lineSizeOf(width)
	if bytes < 8*memory.CacheLine {
		return bytes
	}
	return (integer.CeilDiv(bytes, memory.CacheLine) | 1) * memory.CacheLine
}

func (g *Grid) Width() int      { return g.width }
func (g *Grid) Height() int     { return g.height }
func (g *Grid) Comm() comm.Comm { return g.ranks }

// Band returns the rows [top, end) of the torus that this rank owns.
func (g *Grid) Band() (top, end int) { return g.top, g.end }

// Rows returns how many rows this rank owns.
func (g *Grid) Rows() int { return g.end - g.top }

func (g *Grid) Rule() rule.Rule   { return g.rule }
func (g *Grid) Generation() int64 { return g.generation }

func (g *Grid) SetRule(r rule.Rule) {
	g.rule = r
	g.markEdited()
}

// Topology says how the edges are joined. A new grid is a plain torus.
func (g *Grid) Topology() edge.Topology { return g.topology }

// SetTopology joins the edges in another way, unless [edge.Topology.Check] objects
// or they would take too much memory to step, when the error matches [ErrSize].
func (g *Grid) SetTopology(t edge.Topology) error {
	if err := t.Check(g.width, g.height, g.ranks.Size()); err != nil {
		return err
	}
	if err := g.chance.CheckEdges(t); err != nil {
		return err
	}
	if need, have := FootprintWith(g.width, g.Rows(), t), memory.Limit(); !t.IsStraight() && need > have {
		return fmt.Errorf("%w %dx%d: as a %s it needs %s of memory and this process may use %s; choose a smaller grid, or a squarer one",
			ErrSize, g.width, g.height, t, humanize.IBytes(uint64(need)), humanize.IBytes(uint64(have)))
	}
	g.topology, g.paving = t, t.Pave(g.width, g.height, g.top, g.end, g.ghosts)
	g.markEdited()
	return nil
}

// Chance returns the update rate and the noise. A new grid has [chance.None].
func (g *Grid) Chance() chance.Chance { return g.chance }

// SetChance changes them for the generations to come, unless the edges allow no chance.
func (g *Grid) SetChance(c chance.Chance) error {
	if err := c.CheckEdges(g.topology); err != nil {
		return err
	}
	g.chance = c
	g.markEdited()
	return nil
}

func (g *Grid) SetGeneration(generation int64) {
	g.generation = generation
	g.markEdited()
}

// SteppedTo records the generation that the engine has brought the cells to.
// Unlike SetGeneration it is no edit.
func (g *Grid) SteppedTo(generation int64) { g.generation = generation }

// Claim reports whether nothing but the engine with this number, which is not 0,
// has changed the grid since its last claim. If something has, be it an edit or
// another engine, what that engine knows of the grid is out of date.
func (g *Grid) Claim(engine uint64) (unchanged bool) { return g.owner.Swap(engine) == engine }

func (g *Grid) markEdited() {
	// Loading first keeps the cache line shared among parallel writers.
	if g.owner.Load() != 0 {
		g.owner.Store(0)
	}
}
