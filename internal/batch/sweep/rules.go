package sweep

import (
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/tile"
)

// AllRules returns the 262,144 B/S rules. Rule 512b+s has births at the counts whose
// bits are set in b, and survivals likewise by s.
func AllRules() []tile.Rule {
	const sets = 1 << 9 // of the counts from 0 to 8
	rules := make([]tile.Rule, 0, sets*sets)
	var torus tile.Torus
	for birth := range uint16(sets) {
		for survival := range uint16(sets) {
			(*cells.Grid)(&torus).SetRule(rule.FromCounts(birth, survival))
			rules = append(rules, torus.Rule())
		}
	}
	return rules
}

func innerRule(r tile.Rule) rule.Rule {
	var torus tile.Torus
	torus.SetRule(r)
	return (*cells.Grid)(&torus).Rule()
}

func isTotalistic(r tile.Rule) bool {
	_, _, totalistic := innerRule(r).Table().Counts()
	return totalistic
}
