package tiletest

import (
	"fmt"
	"math/rand/v2"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/ruletest"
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

// RandomRule returns a rule of [ruletest.Symmetric].
func RandomRule(random *rand.Rand) tile.Rule { return RuleOf(ruletest.Symmetric(random)) }

// RuleOf returns the rule with a table.
func RuleOf(table rule.Table) tile.Rule { return Must(tile.ParseRule(rule.FromTable(table).String())) }

// WithEdges joins a torus's edges in another way, and returns it.
func WithEdges(torus *tile.Torus, edges string) *tile.Torus {
	return Must(torus, torus.SetEdges(edges))
}
