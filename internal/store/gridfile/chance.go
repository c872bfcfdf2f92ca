package gridfile

import (
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/store/golly"
)

// applyChance lays the flags' chance over the grid's own, which only a snapshot has.
func (s Source) applyChance(grid Grid, facts *Facts) (err error) {
	if facts.Chance, err = s.Chance.Over(facts.Chance); err != nil || facts.Chance == chance.None && grid.Torus == nil {
		return err
	}
	if grid.Torus != nil && (facts.Chance == chance.None || facts.Topology() != golly.Plane) {
		return (*cells.Grid)(grid.Torus).SetChance(facts.Chance)
	}
	// The plane can take a snapshot's cells, but cannot go on with its chance.
	if facts.Unsteppable = facts.Chance.CheckPlane(); s.Stepped || s.Chance.IsGiven() {
		return facts.Unsteppable
	}
	s.notef("the infinite plane takes only the cells, and not the %v", facts.Chance)
	facts.Chance = chance.None
	return nil
}
