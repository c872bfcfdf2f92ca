// Package golly knows where a file means one thing to Golly and another to
// lifebatch, for the warnings of both readers and writers.
package golly

import (
	"errors"

	"github.com/lifebatch/lifebatch/tile"
)

// ErrBoundaryCells is the reason why a LifeHistory file cannot be stepped as Life.
var ErrBoundaryCells = errors.New("LifeHistory's boundary cells (state 6) kill their neighbours in Golly, but are plain dead cells here")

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
