// Package ruletest draws random rules for tests, family by family. Half of the
// rules of each family have B0, but for those near Life.
package ruletest

import (
	"math/rand/v2"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// Totalistic draws a B/S rule.
func Totalistic(random *rand.Rand) rule.Table { return byClass(random, countOf) }

// Hexagonal draws a rule that counts six of the neighbours.
func Hexagonal(random *rand.Rand) rule.Table {
	return byClass(random, func(n rule.Neighbourhood) rule.Neighbourhood { return countOf(n &^ (rule.NorthEast | rule.SouthWest)) })
}

// Isotropic draws a rule that Hensel's notation can write.
func Isotropic(random *rand.Rand) rule.Table { return byClass(random, ShapeOf) }

// NearLife draws an isotropic rule that differs from Life in one or two shapes.
func NearLife(random *rand.Rand) rule.Table {
	first, second := ShapeOf(someCells(random)), ShapeOf(someCells(random))
	return rule.TableOf(func(n rule.Neighbourhood) bool {
		shape := ShapeOf(n)
		return rule.Life.Table().Next(n) != (shape == first || shape == second)
	})
}

// FewCells draws a rule that ignores most of the nine cells, or all.
func FewCells(random *rand.Rand) rule.Table {
	some, others := someCells(random), someCells(random)
	return byClass(random, func(n rule.Neighbourhood) rule.Neighbourhood { return n & some & others })
}

// Symmetric draws a rule that has some of a square's symmetries, or all, or none.
func Symmetric(random *rand.Rand) rule.Table {
	groups := [][]symmetry{nil, {mirror}, {flip}, {turn}, {transpose}, {mirror, flip}, {mirror, turn}}
	least := leastImages(groups[random.IntN(len(groups))]...)
	return byClass(random, func(n rule.Neighbourhood) rule.Neighbourhood { return least[n] })
}

// Any draws each entry of the table by itself.
func Any(random *rand.Rand) (table rule.Table) {
	for i := range table {
		table[i] = random.Uint64()
	}
	return table
}

// byClass gives one random state to all the neighbourhoods of a class.
func byClass(random *rand.Rand, classOf func(rule.Neighbourhood) rule.Neighbourhood) rule.Table {
	states := Any(random)
	return rule.TableOf(func(n rule.Neighbourhood) bool { return states.Next(classOf(n)) })
}

func someCells(random *rand.Rand) rule.Neighbourhood {
	return rule.Neighbourhood(random.IntN(rule.Neighbourhoods))
}

func countOf(n rule.Neighbourhood) rule.Neighbourhood {
	return n&rule.Centre | rule.Neighbourhood(n.Neighbours())
}
