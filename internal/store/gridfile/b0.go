package gridfile

import (
	"fmt"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// warnOfB0 is for RLE, the one format in which Golly gets the rule with the cells.
func (out *Output) warnOfB0(t *tile.Torus) {
	rule := t.Rule()
	if when := golly.Complements(rule); when != "" && out.format == pattern.RLE && out.target.Note != nil {
		out.target.Note(fmt.Sprintf("warning: %v has B0, so Golly expects the complement of the cells %s; "+
			"the true cells are written, and in Golly they may evolve differently%s", rule, when, golly.LiveEdges((*cells.Grid)(t).Topology())))
	}
}
