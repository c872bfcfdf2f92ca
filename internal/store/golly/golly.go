// Package golly reads the bounds that follow a rule, and knows where a file means
// one thing to Golly and another to lifebatch, for the warnings of both readers
// and writers.
package golly

import (
	"errors"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// ErrBoundaryCells is the reason why a History or Super file cannot be stepped with two states.
var ErrBoundaryCells = errors.New("the boundary cells (state 6) of LifeHistory and its kin kill their neighbours in Golly, but are plain dead cells here")

// Complements says in words when Golly holds the complement of the true cells,
// which it does under a rule with B0 to keep the background dead. For any other
// rule it returns "".
func Complements(rule tile.Rule) (when string) {
	switch {
	case !rule.Next(false, 0):
		return ""
	case rule.Next(true, 8):
		return "at every generation"
	}
	return "at odd generations"
}

// LiveEdges adds to a warning about [Complements]. Golly's dead edges are dead in
// what it holds, so no inverting of a file makes up for them.
func LiveEdges(topology edge.Topology) string {
	if topology != edge.Dead {
		return ""
	}
	return "; beyond the edges, cells are always dead here, but alive in Golly whenever it holds the complement"
}
