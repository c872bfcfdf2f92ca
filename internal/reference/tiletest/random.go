package tiletest

import (
	"fmt"
	"math/rand/v2"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/tile"
)

// RandomEdges returns any suffix that suits a size, other than the plain torus's
// unless the size forces it. Half of those for a square are spheres.
func RandomEdges(random *rand.Rand, width, height int) string {
	if width == height && random.IntN(2) == 0 {
		return fmt.Sprintf("S%d", width)
	}
	forms := []string{"P%d,%d", "P%d,%d", "C%d,%d", "C%d,%d", "K%d*,%d", "K%d,%d*", "K%d*+1,%d", "K%d,%d*+1"}
	for _, most := range []int{3, max(width, height)} {
		shift := fmt.Sprintf("%+d", (1+random.IntN(most))*(1-2*random.IntN(2)))
		forms = append(forms, "T%d"+shift+",%d", "T%d,%d"+shift)
	}
	return fmt.Sprintf(forms[random.IntN(len(forms))], width, height)
}

// RandomRule returns a rule of whole neighbourhoods that has some of a square's
// symmetries, or all, or none. Half of them have B0.
func RandomRule(random *rand.Rand) tile.Rule {
	// Each symmetry lists where the nine cells come from.
	mirror, flip := [9]int{2, 1, 0, 5, 4, 3, 8, 7, 6}, [9]int{6, 7, 8, 3, 4, 5, 0, 1, 2}
	turn, transpose := [9]int{6, 3, 0, 7, 4, 1, 8, 5, 2}, [9]int{0, 3, 6, 1, 4, 7, 2, 5, 8}
	symmetries := [][][9]int{nil, {mirror}, {flip}, {turn}, {transpose}, {mirror, flip}, {mirror, turn}}[random.IntN(7)]

	next := map[rule.Neighbourhood]bool{}
	var decide func(n rule.Neighbourhood, alive bool)
	decide = func(n rule.Neighbourhood, alive bool) {
		if _, decided := next[n]; decided {
			return
		}
		next[n] = alive
		for _, symmetry := range symmetries {
			var moved rule.Neighbourhood
			for to, from := range symmetry {
				moved |= n >> from & 1 << to
			}
			decide(moved, alive)
		}
	}
	torus := Must(tile.New(1, 1))
	(*cells.Grid)(torus).SetRule(rule.FromTable(rule.TableOf(func(n rule.Neighbourhood) bool {
		decide(n, random.IntN(2) == 0)
		return next[n]
	})))
	return torus.Rule()
}

// WithEdges joins a torus's edges in another way, and returns it.
func WithEdges(torus *tile.Torus, edges string) *tile.Torus {
	return Must(torus, torus.SetEdges(edges))
}
