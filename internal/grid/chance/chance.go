// Package chance defines random updating and noise.
//
// Whether chance strikes a cell depends on the seed, the generation and the cell's
// position alone, so any worker can draw for any part of the grid, as often as it
// likes. docs/chance.md specifies the draws. They are promised forever.
package chance

import (
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
)

// leastProbability is the smallest probability other than 0.
const leastProbability = 1e-15

// A Chance is an update rate, a noise, and the seed of their draws. Chances are
// comparable, and the zero Chance is [None].
type Chance struct {
	isSet       bool
	rate, noise float64
	seed        uint64
}

// None updates every cell and flips none.
var None Chance

// New returns the chance by which each cell takes its next state with probability
// rate, and then flips with probability noise. For 1 and 0 that is [None], whatever the seed.
func New(rate, noise float64, seed uint64) (Chance, error) {
	for i, p := range []float64{rate, noise} {
		name := [...]string{"update rate", "noise"}[i]
		if !(p >= 0 && p <= 1) {
			return None, exit.Inputf("the %s is a probability, from 0 to 1, not %v", name, p)
		} else if p > 0 && p < leastProbability {
			return None, exit.Inputf("the %s must be 0 or at least %v, not %v", name, leastProbability, p)
		}
	}
	if rate == 1 && noise == 0 {
		return None, nil
	}
	return Chance{true, max(rate, 0), max(noise, 0), seed}, nil // max turns -0 into 0
}

// Rate returns the probability that a cell takes its next state.
func (c Chance) Rate() float64 {
	if c == None {
		return 1
	}
	return c.rate
}

// Noise returns the probability that a cell then flips.
func (c Chance) Noise() float64 { return c.noise }

// Seed returns the seed of the draws, which is 0 for [None].
func (c Chance) Seed() uint64 { return c.seed }

// String describes the chance for people, as "update rate 0.9 with seed 1".
func (c Chance) String() string {
	if c == None {
		return "no update rate or noise"
	}
	var parts []string
	if c.rate != 1 {
		parts = append(parts, fmt.Sprint("update rate ", c.rate))
	}
	if c.noise != 0 {
		parts = append(parts, fmt.Sprint("noise ", c.noise))
	}
	return fmt.Sprint(strings.Join(parts, " and "), " with seed ", c.seed)
}

// Flags names the flags that ask for the chance, for messages.
func (c Chance) Flags() string {
	switch {
	case c.Rate() == 1:
		return "--noise"
	case c.noise == 0:
		return "--update-rate"
	}
	return "--update-rate and --noise"
}

// CheckEdges reports why a grid with those edges cannot have the chance.
func (c Chance) CheckEdges(t edge.Topology) error {
	if c == None || t.IsStraight() {
		return nil
	}
	return exit.Inputf("%s cannot be used on a %v; use a plain torus, or --edges dead", c.Flags(), t)
}

// CheckPlane reports why the infinite plane cannot have the chance.
func (c Chance) CheckPlane() error {
	if c == None {
		return nil
	}
	return exit.Inputf("%s cannot be used on the infinite plane; give the grid a --size, and leave out --plane", c.Flags())
}

// CheckUntilStable reports why a run with the chance cannot go on until it is stable.
func (c Chance) CheckUntilStable() error {
	if c == None {
		return nil
	}
	return exit.Inputf("--until-stable cannot be used with %s, since a grid that recurs by chance is in no cycle; give --to instead", c.Flags())
}

// Updates returns the cells that take their next state.
func (c Chance) Updates() *Field { return newField(c.Rate(), c.seed, forUpdates) }

// Flips returns the cells that noise flips.
func (c Chance) Flips() *Field { return newField(c.noise, c.seed, forFlips) }
