package pattern

import (
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// ParseRule is [tile.ParseRule] for a rule that may have Golly's suffix for a
// plain torus, as in "B3/S23:T80,50". Without one, or for the plane, the width and
// height are zero. Any other suffix is an error, and belongs in [Options.Edges].
func ParseRule(text string) (rule tile.Rule, width, height int, err error) {
	name, suffix, _ := strings.Cut(text, ":")
	if rule, err = tile.ParseRule(name); err != nil {
		return rule, 0, 0, err
	}
	bounds, err := golly.ParseSuffix(suffix)
	if err == nil && bounds.Topology != edge.Plain {
		return rule, 0, 0, fmt.Errorf("the topology %.40q is not a plain torus but a %v; cut it off, and give it as Options.Edges or to Torus.SetEdges", ":"+suffix, bounds.Topology)
	}
	return rule, bounds.Size.X, bounds.Size.Y, err
}

// parseFileRule reads a rule without its suffix, as a file may state it.
func parseFileRule(name string) (r tile.Rule, history bool, err error) {
	parsed, history, err := rule.ParseMarked(name)
	if err == nil {
		r, err = tile.ParseRule(parsed.String())
	}
	return r, history, err
}

// stateRule takes note of a file's rule. A part that the options replace need
// not be supported.
func (c *canvas) stateRule(text string) error {
	name, suffix, _ := strings.Cut(text, ":")
	name, c.hasRule = strings.TrimSpace(name), true
	parsed, history, err := parseFileRule(name)
	if c.history = history; err == nil {
		c.rule = &parsed
	} else if name != "" && c.options.Rule == nil {
		return err
	}
	if c.stated, err = golly.ParseSuffix(suffix); err != nil && !c.optionsGiveSize() {
		return fmt.Errorf("%w; or give a size to use a plain torus instead", err)
	}
	return nil
}

// alive tells whether a state of one of Golly's multi-state files is alive.
func (c *canvas) alive(state int) (bool, error) {
	if state > 1 && !c.history {
		return false, fmt.Errorf("a cell has state %d; only two-state patterns, History and Super are supported", state)
	}
	c.boundary = c.boundary || state == boundaryState
	return state%2 == 1, nil
}

// boundaryState is the dead cell of History and Super that kills its live neighbours.
const boundaryState = 6

// checkRule refuses, or warns, where the file's author may have stepped its cells differently.
func (c *canvas) checkRule() error {
	if c.boundary && c.options.Rule == nil {
		if c.options.To > c.info.Generation {
			return invalid("%w; give the rule %v to step the pattern without them", golly.ErrBoundaryCells, c.info.Rule)
		}
		c.warnf("%w", golly.ErrBoundaryCells)
	}
	if c.mentioned.line > 0 && !c.hasRule && c.options.Rule == nil {
		c.warnf("line %d mentions %v, but the file states no rule, so it is read as %v; give the rule to use another",
			c.mentioned.line, c.mentioned.rule, c.info.Rule)
	}
	if c.rule != nil && c.info.Format != Snapshot && golly.Complements(*c.rule) != "" && golly.Complements(c.info.Rule) != "" {
		c.warnf("%v has B0, so Golly saves the complement of the cells %s; they are read as they stand, and a file from Golly may evolve differently%s",
			*c.rule, golly.Complements(*c.rule), golly.LiveEdges(c.topology()))
	}
	if c.options.Edges == "" && c.topology() != c.stated.Topology {
		c.warnf("the file states a %v (:%s), and giving a size makes it a plain torus; give the edges too, or leave the size out",
			c.stated.Topology, c.stated.Topology.Suffix(c.stated.Size.X, c.stated.Size.Y))
	}
	return nil
}
