package sparse

import (
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
)

// A tally is what one worker has found in a pass.
type tally struct {
	totals                       // changes to the band's
	wanted [cells.MaxHalo]uint64 // changes to each wanted population

	changed         bool
	cells           int64 // computed, in an average generation
	cost, costliest stepper.Cost
}

// charge notes the work on one tile.
func (t *tally) charge(cells int, cost stepper.Cost) {
	t.cells += int64(cells)
	t.cost += cost
	t.costliest = max(t.costliest, cost)
}

// add takes in all of another tally but its wanted populations.
func (t *tally) add(other *tally) {
	t.totals.add(&other.totals)
	t.changed = t.changed || other.changed
	t.cells += other.cells
	t.cost += other.cost
	t.costliest = max(t.costliest, other.costliest)
}

func (t *tally) clear(wanted int) {
	clear(t.wanted[:wanted])
	t.totals, t.changed, t.cells, t.cost, t.costliest = totals{}, false, 0, 0, 0
}

func (t *totals) add(other *totals) {
	t.fingerprint += other.fingerprint
	for phase, population := range other.populations {
		t.populations[phase] += population
	}
}
