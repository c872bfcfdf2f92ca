package edge

import (
	"errors"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

// ErrTopology marks edges that are badly written, or that do not suit a grid.
var ErrTopology = exit.Input(errors.New("unusable edges"))

// A Topology says how a grid's edges are joined, whatever its size. Topologies
// are comparable, and the zero Topology is the plain torus.
type Topology struct {
	surface surface

	// One pair of edges of a Klein bottle is twisted, and may be shifted. One pair
	// of a torus may be shifted.
	sides bool // that pair is the left and right, and not the top and bottom
	shift int
}

type surface uint8

const (
	torus surface = iota
	bounded
	kleinBottle
	crossSurface
	sphere
)

// letters has Golly's letter for each surface.
const letters = "TPKCS"

var (
	// Plain is the torus with no shift.
	Plain = Topology{}
	// Dead has dead cells all round.
	Dead = Topology{surface: bounded}
)

// String names the kind of grid, for messages.
func (t Topology) String() string {
	if t.surface == torus && t.shift != 0 {
		return "shifted torus"
	}
	return [...]string{"torus", "grid with dead edges", "Klein bottle", "cross-surface", "sphere"}[t.surface]
}

// Noun is "torus" for one, and otherwise "grid", for messages that are not about the edges.
func (t Topology) Noun() string {
	if t.surface == torus {
		return "torus"
	}
	return "grid"
}

// StraightSides reports whether a row's ends are joined to each other, or to nothing.
func (t Topology) StraightSides() bool { return t.IsStraight() || t.hasOneOddPair() && !t.sides }

// StraightEnds reports whether a column's ends are joined to each other, or to nothing.
func (t Topology) StraightEnds() bool { return t.IsStraight() || t.hasOneOddPair() && t.sides }

// IsStraight reports whether no edge is shifted, twisted or joined round a corner.
func (t Topology) IsStraight() bool { return t == Plain || t == Dead }

// hasOneOddPair reports whether at most one pair of edges is shifted or twisted.
func (t Topology) hasOneOddPair() bool { return t.surface == torus || t.surface == kleinBottle }

// Check reports why a grid of that size, on that many ranks, cannot have these
// edges. The error matches [ErrTopology].
func (t Topology) Check(width, height, ranks int) error {
	side, name := width, "width"
	if t.sides {
		side, name = height, "height"
	}
	switch {
	case t.surface == sphere && width != height:
		return fmt.Errorf("%w: a sphere must be square, not %dx%d", ErrTopology, width, height)
	case t.surface == kleinBottle && t.shift != 0 && side%2 != 0:
		return fmt.Errorf("%w: a Klein bottle with a shift needs an even %s, not %d", ErrTopology, name, side)
	case max(t.shift, -t.shift) >= side:
		return fmt.Errorf("%w: a shift of %d needs a %s of more than that, not %d", ErrTopology, t.shift, name, side)
	case ranks > 1 && !t.IsStraight():
		return fmt.Errorf("%w: MPI cannot share a %s among ranks; run it in one process, which still uses every core", ErrTopology, t)
	}
	return nil
}
