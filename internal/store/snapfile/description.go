package snapfile

import (
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
)

// A header ends with text that says how the cells are stepped: the rule, and from
// version 2 a line of key=value for each property that is not at its default.
// Whatever in it is unknown means a later release, since the checksum is right.
// Taken for damaged, that release's file would be set aside.

const topologyKey = "topology"

func (h Header) description() string {
	return strings.Join(append([]string{h.Rule.String()}, h.properties()...), "\n")
}

// properties lists the lines, in the order of their keys.
func (h Header) properties() (lines []string) {
	if h.Topology != edge.Plain {
		lines = append(lines, topologyKey+"="+h.Topology.Suffix(h.Width, h.Height))
	}
	return lines
}

// parseDescription fills in a header that has its size.
func (h *Header) parseDescription(text string) (err error) {
	unknown := func(what, text string) error {
		return fmt.Errorf("%w: this lifebatch does not know its %s, %.60q; use a newer lifebatch", ErrNewer, what, text)
	}
	lines := strings.Split(text, "\n")
	if h.Rule, err = tile.ParseRule(lines[0]); err != nil || h.Rule.String() != lines[0] {
		return unknown("rule", lines[0])
	}
	for _, line := range lines[1:] {
		key, value, _ := strings.Cut(line, "=")
		if key != topologyKey {
			return unknown("property", line)
		}
		if h.Topology, _, _, err = edge.Parse(value); err != nil || h.Topology.Suffix(h.Width, h.Height) != value {
			return unknown(topologyKey, value)
		}
	}
	return nil
}
