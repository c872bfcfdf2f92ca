package pattern

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// ParseRule is [tile.ParseRule] for a rule that may have Golly's suffix for a
// torus, as in "B3/S23:T80,50". Without one the width and height are zero.
func ParseRule(text string) (rule tile.Rule, width, height int, err error) {
	name, topology, _ := strings.Cut(text, ":")
	if rule, err = tile.ParseRule(name); err != nil {
		return rule, 0, 0, err
	}
	size, err := parseTopology(topology, "leave the suffix out, or write :Twidth,height, to use a plain torus instead")
	return rule, size.X, size.Y, err
}

// stateRule takes note of a file's rule. A part that the options replace need
// not be supported.
func (c *canvas) stateRule(text string) error {
	name, topology, _ := strings.Cut(text, ":")
	name, c.hasRule = strings.TrimSpace(name), true
	if c.history = strings.EqualFold(name, "LifeHistory"); c.history {
		name = "Life"
	}
	if rule, err := tile.ParseRule(name); err == nil {
		c.rule = &rule
	} else if name != "" && c.options.Rule == nil {
		return err
	}
	if c.hasSizeOption() {
		return nil
	}
	var err error
	c.statedTorus, err = parseTopology(topology, "give a size to use a plain torus instead")
	return err
}

// alive tells whether a state of one of Golly's multi-state files is alive.
func (c *canvas) alive(state int) (bool, error) {
	if state > 1 && !c.history {
		return false, fmt.Errorf("a cell has state %d; only two-state patterns and LifeHistory are supported", state)
	}
	c.boundary = c.boundary || state == boundaryState
	return state%2 == 1, nil
}

// boundaryState is LifeHistory's dead cell that kills its live neighbours.
const boundaryState = 6

// checkRule refuses, or warns, where the file's author may have stepped its cells differently.
func (c *canvas) checkRule() error {
	if c.boundary && c.options.Rule == nil {
		if c.options.To > c.info.Generation {
			return invalid("%w; give the rule B3/S23 to step the pattern without them", golly.ErrBoundaryCells)
		}
		c.warnf("%w", golly.ErrBoundaryCells)
	}
	if c.mentioned.line > 0 && !c.hasRule && c.options.Rule == nil {
		c.warnf("line %d mentions %v, but the file states no rule, so it is read as %v; give the rule to use another",
			c.mentioned.line, c.mentioned.rule, c.info.Rule)
	}
	if c.rule != nil && golly.Complements(*c.rule) != "" && golly.Complements(c.info.Rule) != "" {
		c.warnf("%v has B0, so Golly saves the complement of the cells %s; they are read as they stand, and a file from Golly may evolve differently",
			*c.rule, golly.Complements(*c.rule))
	}
	return nil
}

var (
	torusSuffix     = regexp.MustCompile(`^T(\d+)(?:,(\d+))?$`)
	otherTopologies = map[byte]string{
		'P': "a bounded plane", 'K': "a Klein bottle", 'C': "a cross-surface", 'S': "a sphere",
	}
)

// parseTopology reads what follows a rule's colon. Nothing gives a zero size.
func parseTopology(text, wayOut string) (image.Point, error) {
	compact := strings.ToUpper(strings.Join(strings.Fields(text), ""))
	refuse := func(what string) (image.Point, error) {
		return image.Point{}, fmt.Errorf("the topology %.40q is not supported: it is %s; %s", ":"+text, what, wayOut)
	}
	match := torusSuffix.FindStringSubmatch(compact)
	switch {
	case compact == "":
		return image.Point{}, nil
	case otherTopologies[compact[0]] != "":
		return refuse(otherTopologies[compact[0]])
	case compact[0] == 'T' && strings.ContainsAny(compact, "+-"):
		return refuse("a torus with shifted edges")
	case match == nil:
		return refuse("not of the form :Twidth,height")
	case match[2] == "":
		match[2] = match[1]
	}
	// Digits alone can only be out of range, and then Atoi gives its largest value.
	width, _ := strconv.Atoi(match[1])
	height, _ := strconv.Atoi(match[2])
	if width == 0 || height == 0 {
		return refuse("an infinite tube, with a side of 0")
	}
	if max(width, height) > cells.MaxSide {
		return refuse(fmt.Sprintf("past the limit of %d on a side", cells.MaxSide))
	}
	return image.Pt(width, height), nil
}
