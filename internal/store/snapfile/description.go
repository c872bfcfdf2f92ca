package snapfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/tile"
)

// A header ends with text that says how the cells are stepped: the rule, and from
// version 2 a line of key=value for each property that is not at its default.
// Whatever in it is unknown means a later release, since the checksum is right.
// Taken for damaged, that release's file would be set aside.

const (
	boxKey        = "box"
	frameKey      = "frame"
	noiseKey      = "noise"
	populationKey = "population"
	seedKey       = "seed"
	topologyKey   = "topology"
	updateRateKey = "update_rate"

	rectFormat = "%d,%d,%dx%d"
)

func (h Header) description() string {
	return strings.Join(append([]string{h.Rule.String()}, h.properties()...), "\n")
}

// properties lists the lines, in the order of their keys.
func (h Header) properties() (lines []string) {
	addRect := func(key string, r plane.Rect) {
		if !r.IsEmpty() {
			lines = append(lines, key+"="+fmt.Sprintf(rectFormat, r.X, r.Y, r.Width, r.Height))
		}
	}
	switch {
	case h.IsPlane():
		addRect(boxKey, h.Plane.Box)
		addRect(frameKey, h.Plane.Frame)
		if _, fits := h.Plane.Population.Int64(); !fits {
			lines = append(lines, populationKey+"="+h.Plane.Population.String())
		}
		lines = append(lines, topologyKey+"="+golly.Plane)
	case h.Topology != edge.Plain:
		lines = append(lines, topologyKey+"="+h.Topology.Suffix(h.Width, h.Height))
	}
	if c := h.Chance; c != chance.None {
		decimal := func(p float64) string { return strconv.FormatFloat(p, 'f', -1, 64) }
		lines = append(lines, noiseKey+"="+decimal(c.Noise()), seedKey+"="+strconv.FormatUint(c.Seed(), 10), updateRateKey+"="+decimal(c.Rate()))
	}
	slices.Sort(lines)
	return lines
}

// parseDescription fills in a header that has its fixed fields.
func (h *Header) parseDescription(text string) (err error) {
	unknown := func(what, text string) error {
		return fmt.Errorf("%w: this lifebatch does not know its %s, %.60q; use a newer lifebatch", ErrNewer, what, text)
	}
	lines := strings.Split(text, "\n")
	if h.Rule, err = tile.ParseRule(lines[0]); err != nil || h.Rule.String() != lines[0] {
		return unknown("rule", lines[0])
	}
	if h.IsPlane() {
		h.Plane.Population = plane.CountOf(h.Population)
	}
	values := chance.Values{UpdateRate: 1}
	for _, line := range lines[1:] {
		key, value, _ := strings.Cut(line, "=")
		if h.IsPlane() && !h.parsePlaneProperty(key, value) || !h.IsPlane() && !h.parseTorusProperty(key, value, &values) {
			return unknown("property", line)
		}
	}
	if h.Chance, err = values.Chance(); err != nil || h.Chance.CheckEdges(h.Topology) != nil {
		return unknown("chance", values.Describe())
	}
	return nil
}

func (h *Header) parseTorusProperty(key, value string, values *chance.Values) (known bool) {
	var err error
	switch key {
	case noiseKey:
		values.Noise, err = strconv.ParseFloat(value, 64)
	case seedKey:
		values.Seed, err = strconv.ParseUint(value, 10, 64)
	case updateRateKey:
		values.UpdateRate, err = strconv.ParseFloat(value, 64)
	case topologyKey:
		h.Topology, _, _, err = edge.Parse(value)
		return err == nil && h.Topology.Suffix(h.Width, h.Height) == value
	default:
		return false
	}
	return err == nil
}

func (h *Header) parsePlaneProperty(key, value string) (known bool) {
	switch key {
	case boxKey:
		h.Plane.Box, known = parseRect(value)
	case frameKey:
		h.Plane.Frame, known = parseRect(value)
	case populationKey:
		h.Plane.Population, known = plane.ParseCount(value)
	case topologyKey:
		known = value == golly.Plane
	}
	return known
}

func parseRect(text string) (r plane.Rect, ok bool) {
	_, err := fmt.Sscanf(text, rectFormat, &r.X, &r.Y, &r.Width, &r.Height)
	// A frame may stick out past the last cell that can be alive.
	bounds := plane.Rect{X: -2 * plane.Limit, Y: -2 * plane.Limit, Width: 4 * plane.Limit, Height: 4 * plane.Limit}
	return r, err == nil && r.Intersect(bounds) == r
}
