package golly

import (
	"errors"
	"image"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// Plane is what reports give as the topology of a pattern that has no bounds.
const Plane = "plane"

// PlaneSuffix is the suffix that takes a pattern's size and edges away.
const PlaneSuffix = "T0,0"

// ErrBounded is the reason why a file is not read onto the plane.
var ErrBounded = errors.New(`the grid has a size and edges; read it as a torus, or give the edges "T0,0" to put it on the plane`)

// Bounds are what a rule's suffix, or a word in its place, says of a grid.
type Bounds struct {
	Topology edge.Topology
	Size     image.Point // zero for a word, and for the plane
	IsPlane  bool
}

// ParseBounds reads "wrap", "dead" or a suffix. Nothing at all gives the zero Bounds.
func ParseBounds(text string) (b Bounds, err error) {
	switch text {
	case "wrap":
		return b, nil
	case "dead":
		return Bounds{Topology: edge.Dead}, nil
	}
	return ParseSuffix(text)
}

// ParseSuffix reads what follows a rule's colon. Nothing gives the zero Bounds.
func ParseSuffix(text string) (b Bounds, err error) {
	if text = strings.Join(strings.Fields(text), ""); text == "" {
		return b, nil
	}
	b.Topology, b.Size.X, b.Size.Y, err = edge.Parse(text)
	b.IsPlane = err == nil && b.Size == image.Point{}
	return b, err
}

// SuffixUnlessPlain returns the suffix of a grid, or "" for a plain torus, which
// was the only kind that the first release stored or described.
func SuffixUnlessPlain(topology edge.Topology, width, height int) string {
	if topology == edge.Plain {
		return ""
	}
	return topology.Suffix(width, height)
}
