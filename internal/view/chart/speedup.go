package chart

import (
	"cmp"
	"fmt"
	"slices"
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
	ranksTrait
	cpuTrait
	traitCount
)

// A series is the rows of a benchmark that differ only in their workers.
type series struct {
	traits         traits
	halos          []float64
	baseline       string
	speedup, rates []point
}

func readSpeedup(t *table, _ Options) (*Chart, error) {
	var all []*series
	open := map[string]*series{}
	for row := range t.rows("workers", "speedup") {
		if row == mostMarkers {
			t.fail("a chart has room for %d rows of a benchmark; keep fewer", mostMarkers)
		}
		workers := t.whole("workers")
		if workers == 0 {
			t.fail("workers is 0")
		}
		words := readTraits(t, workers)
		// The tuned halo may vary within a series, so it is no part of the key.
		key := fmt.Sprint(t.text("series"), t.text("baseline"), words)
		s := open[key]
		if s == nil || slices.ContainsFunc(s.speedup, func(at point) bool { return at.x == workers }) {
			s = &series{traits: words, baseline: t.text("baseline")}
			all, open[key] = append(all, s), s
		}
		if len(all) > mostLines {
			t.fail("a chart has room for %d series; keep fewer rows", mostLines)
		}
		s.add(t, workers)
	}
	if t.err != nil {
		return nil, t.err
	}
	return speedupChart(all), nil
}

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

func (s *series) add(t *table, workers float64) {
	hollow := t.yes("oversubscribed") || t.filled("workers_used") && t.whole("workers_used") < workers
	var slower, faster float64
	if t.filled("seconds") && t.filled("min_seconds") && t.filled("max_seconds") {
		// A spreadsheet may have rounded a short time to zero.
		if median, least, most := t.real("seconds"), t.real("min_seconds"), t.real("max_seconds"); 0 < least && least <= median && median <= most {
			slower, faster = 1-median/most, median/least-1
		}
	}
	at := func(y float64) point { return point{workers, y, y * slower, y * faster, hollow} }
	s.speedup = append(s.speedup, at(t.real("speedup")))
	if t.filled("cells_per_second") {
		s.rates = append(s.rates, at(t.real("cells_per_second")/1e9))
	}
	if t.filled("halo") {
		s.halos = append(s.halos, t.whole("halo"))
	}
}

func speedupChart(all []*series) *Chart {
	engine := slices.DeleteFunc(slices.Clone(all), func(s *series) bool { return s.baseline != "" })
	for _, s := range engine {
		s.traits[haloTrait] = s.describeHalo()
	}
	workers := axis{label: "Workers", whole: true, atPoints: true}
	speedups := panel{x: workers, y: axis{label: "Speedup over one worker", fromZero: true}}
	rates := panel{x: workers, y: axis{label: "Billion cell updates a second", fromZero: true}}
	most := 1.0
	for appearance, s := range all {
		sortByX(s.speedup)
		sortByX(s.rates)
		name := strings.TrimSpace(s.baseline + " baseline " + s.traits[sizeTrait])
		if s.baseline == "" {
			name = cmp.Or(describe(s, engine, false), fmt.Sprint("series ", appearance+1))
			speedups.lines = append(speedups.lines, line{name: name, appearance: appearance, points: s.speedup})
			most = max(most, s.speedup[len(s.speedup)-1].x)
		}
		if s.rates != nil {
			rates.lines = append(rates.lines, line{name: name, appearance: appearance, points: s.rates})
		}
	}
	if len(engine) == 1 {
		speedups.lines[0].name = "measured"
	}
	speedups.lines = append(speedups.lines, line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: most, y: most}}})

	c := &Chart{title: "Speedup", panels: []panel{speedups}, hollow: "more workers than CPUs,\nor than the torus feeds"}
	if len(engine) > 0 {
		c.title = strings.TrimSuffix("Speedup: "+describe(engine[0], engine, true), ": ")
	}
	// Each speedup is relative to its own series, so only rates compare them.
	if len(rates.lines) > 1 {
		c.panels = append(c.panels, rates)
	}
	return c
}

func (s *series) describeHalo() string {
	if s.halos == nil {
		return ""
	} else if least, most := slices.Min(s.halos), slices.Max(s.halos); least < most {
		return fmt.Sprintf("halo %.0f to %.0f", least, most)
	}
	return fmt.Sprintf("halo %.0f", s.halos[0])
}

// describe lists the traits of s that all series share, or else those they do not.
func describe(s *series, all []*series, shared bool) string {
	var words []string
	for i, trait := range s.traits {
		if differs := slices.ContainsFunc(all, func(other *series) bool { return other.traits[i] != trait }); trait != "" && differs != shared {
			words = append(words, trait)
		}
	}
	return strings.Join(words, ", ")
}
