package chart

import (
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/store/golly"
)

// traits are the words that describe a series, each empty if it is not known.
type traits [traitCount]string

const (
	scalingTrait = iota
	sizeTrait
	edgesTrait
	ruleTrait
	kernelTrait
	haloTrait
	tileTrait
	workersTrait
	ranksTrait
	cpuTrait
	traitCount
)

// A timing is a row of a benchmark. What the CSV does not give is zero.
type timing struct {
	traits           traits // but for the halo, the tile and the workers
	series, baseline string

	workers, halo        float64
	tile                 tileShape
	haloAsked, tileAsked string // "auto" if tuned

	speedup, rate  float64
	hasRate        bool
	slower, faster float64 // the extreme repeats, as shares of the median's rate
	hollow         bool
}

type tileShape struct{ width, height float64 }

func (s tileShape) String() string { return fmt.Sprintf("%.0f×%.0f", s.width, s.height) }

func readTimings(t *table) (all []timing, err error) {
	for row := range t.rows("workers", "speedup") {
		if row == mostMarkers {
			t.fail("a chart has room for %d rows of a benchmark; keep fewer", mostMarkers)
		}
		all = append(all, readTiming(t))
	}
	return all, t.err
}

func readTiming(t *table) timing {
	optional := func(column string) float64 {
		if !t.filled(column) {
			return 0
		}
		return t.whole(column)
	}
	m := timing{
		series: t.text("series"), baseline: t.text("baseline"), workers: t.whole("workers"), speedup: t.real("speedup"),
		halo: optional("halo"), tile: tileShape{optional("tile_width"), optional("tile_height")},
		haloAsked: strings.ToLower(t.text("halo_asked")), tileAsked: strings.ToLower(t.text("tile_asked")),
	}
	if m.workers == 0 {
		t.fail("workers is 0")
	}
	m.traits = readTraits(t, m.workers)
	m.hollow = t.yes("oversubscribed") || t.filled("workers_used") && t.whole("workers_used") < m.workers
	if m.hasRate = t.filled("cells_per_second"); m.hasRate {
		m.rate = t.real("cells_per_second")
	}
	if t.filled("seconds") && t.filled("min_seconds") && t.filled("max_seconds") {
		// A spreadsheet may have rounded a short time to zero.
		if median, least, most := t.real("seconds"), t.real("min_seconds"), t.real("max_seconds"); 0 < least && least <= median && median <= most {
			m.slower, m.faster = 1-median/most, median/least-1
		}
	}
	return m
}

// at returns a point for a figure that is proportional to the rate.
func (m timing) at(x, y float64) point { return point{x, y, y * m.slower, y * m.faster, m.hollow} }

func readTraits(t *table, workers float64) traits {
	words := traits{ruleTrait: t.words("rule"), kernelTrait: t.words("kernel"), cpuTrait: t.words("cpu")}
	if t.filled("topology") {
		// Only the kind is a trait, since under weak scaling the size varies within a series.
		if bounds, err := golly.ParseSuffix(t.text("topology")); err == nil {
			words[edgesTrait] = bounds.Topology.String()
		}
	}
	ranks := 1.0
	if t.filled("ranks") && t.whole("ranks") > 1 {
		ranks = t.whole("ranks")
		words[ranksTrait] = fmt.Sprintf("%.0f ranks", ranks)
	}
	if t.yes("weak") {
		words[scalingTrait] = "weak scaling"
	} else if t.has("weak") {
		words[scalingTrait] = "strong scaling"
	}
	if t.filled("width") && t.filled("height") {
		if width, height := t.whole("width"), t.whole("height"); t.yes("weak") && !t.filled("baseline") {
			words[sizeTrait] = fmt.Sprintf("%.0f×%.0f a worker", width, height/workers/ranks)
		} else {
			words[sizeTrait] = fmt.Sprintf("%.0f×%.0f", width, height)
		}
	}
	return words
}
