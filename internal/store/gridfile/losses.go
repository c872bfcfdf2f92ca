package gridfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// A run from a file goes differently if the file's format has left out the rule, the edges,
// the size, the plane or the chance. These notes say which, and how to give them back.

// sizelessFormats are read as patterns on the plane.
var sizelessFormats = []pattern.Format{pattern.Cells, pattern.Stars, pattern.Life106}

func (out *Output) noteTorusLosses(t *tile.Torus) {
	grid := (*cells.Grid)(t)
	if grid.Chance() != chance.None && out.format != Snapshot {
		out.target.notef("the %s format does not keep the %v; only a snapshot does", out.format, grid.Chance())
	}
	switch {
	case keepsRule(out.format):
	case grid.Topology() != edge.Plain:
		out.target.notef("the %s format does not keep the rule or the edges; give --rule '%v:%s' when you run the file", out.format, t.Rule(), t.Edges())
	case slices.Contains(sizelessFormats, out.format):
		out.noteLosses(t.Rule(), "the size", fmt.Sprintf("--size %dx%d", t.Width(), t.Height()))
	default:
		out.noteLosses(t.Rule(), "", "")
	}
}

func (out *Output) notePlaneLosses(rule tile.Rule) {
	switch {
	case keepsRule(out.format):
	case slices.Contains(sizelessFormats, out.format):
		out.noteLosses(rule, "", "")
	default:
		out.noteLosses(rule, "the infinite plane", "--plane")
	}
}

// noteLosses tells of a rule other than Life, and of any other loss with the flag that makes it good.
func (out *Output) noteLosses(rule tile.Rule, other, flag string) {
	var lost, flags []string
	if rule != tile.Life() {
		lost, flags = []string{"the rule"}, []string{"--rule " + rule.String()}
	}
	if other != "" {
		lost, flags = append(lost, other), append(flags, flag)
	}
	if len(lost) > 0 {
		out.target.notef("the %s format does not keep %s; give %s when you run the file", out.format, strings.Join(lost, " or "), strings.Join(flags, " "))
	}
}

// warnOfB0 is for the formats in which Golly gets the rule with the cells.
func (out *Output) warnOfB0(rule tile.Rule, topology edge.Topology) {
	if when := golly.Complements(rule); when != "" && keepsRule(out.format) && out.format != Snapshot {
		out.target.notef("warning: %v has B0, so Golly expects the complement of the cells %s; "+
			"the true cells are written, and in Golly they may evolve differently%s", rule, when, golly.LiveEdges(topology))
	}
}
