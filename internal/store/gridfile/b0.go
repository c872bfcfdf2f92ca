package gridfile

import (
	"fmt"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// warnOfB0 is for the formats in which Golly gets the rule with the cells.
func (out *Output) warnOfB0(rule tile.Rule, topology edge.Topology) {
	if when := golly.Complements(rule); when != "" && keepsRule(out.format) && out.format != Snapshot && out.target.Note != nil {
		out.target.Note(fmt.Sprintf("warning: %v has B0, so Golly expects the complement of the cells %s; "+
			"the true cells are written, and in Golly they may evolve differently%s", rule, when, golly.LiveEdges(topology)))
	}
}
