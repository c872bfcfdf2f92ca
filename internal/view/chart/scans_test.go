package chart

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

const (
	scanCSV = `width,height,soup,seed,population,rule,update_rate,noise
8,8,0.5,1,16,B3/S23,0.9,0
8,8,0.5,2,48,B3/S23,0.9,0
8,8,0.5,1,8,B3/S23,0.5,0
8,8,0.5,1,32,B2/S,0.5,0
8,8,0.5,1,64,B2/S,0.1,0
`
	decayCSV = `width,height,soup,noise,generation,soups,density_mean,density_stderr
8,8,0.5,0.1,10,2,0.25,0.125
8,8,0.5,0.1,0,2,0.5,0
8,8,0.5,0.2,0,1,0.5,
`
)

func TestDensityAgainstRateOrRule(t *testing.T) {
	spread := point{x: 0.9, y: 0.5, below: 0.25, above: 0.25}
	checkLines(t, mustRead(t, scanCSV, Options{}).panels[0],
		line{name: "B3/S23", banded: true, points: []point{{x: 0.5, y: 0.125}, spread}},
		line{name: "B2/S", banded: true, appearance: 1, points: []point{{x: 0.1, y: 1}, {x: 0.5, y: 0.5}}})

	p := mustRead(t, scanCSV, Options{Against: Rule}).panels[0]
	want := line{name: "update rate 0.5", kind: scattered, appearance: 1, points: []point{{x: 1, y: 0.125}, {x: 2, y: 0.5}}}
	if !slices.Equal(p.x.names, []string{"B3/S23", "B2/S"}) || !reflect.DeepEqual(p.lines[1], want) {
		t.Errorf("got %+v", p)
	}
}

func TestManyRulesAreRanked(t *testing.T) {
	text := "width,height,soup,population,rule\n"
	for i := range 64 {
		text += fmt.Sprintf("8,8,0.5,%d,rule %d\n", i*5%64, i)
	}
	points := mustRead(t, text, Options{}).panels[0].lines[0].points
	for i := range 64 {
		if points[i] != (point{x: float64(i + 1), y: float64(i) / 64}) {
			t.Fatalf("point %d is %+v", i, points[i])
		}
	}
}

func TestDensityAgainstTime(t *testing.T) {
	checkLines(t, mustRead(t, decayCSV, Options{}).panels[0],
		line{name: "noise 0.1", banded: true, points: []point{{y: 0.5}, {x: 10, y: 0.25, below: 0.125, above: 0.125}}},
		line{name: "noise 0.2", banded: true, appearance: 1, points: []point{{y: 0.5}}})
}

func TestHistograms(t *testing.T) {
	c := mustRead(t, sweepCSV, Options{Histogram: "Period"})
	checkLines(t, c.panels[0],
		line{name: "8×8", kind: binned, binWidth: 1, points: []point{{x: 1, y: 1}, {x: 2, y: 1}}},
		line{name: "16×16", kind: binned, binWidth: 1, appearance: 1, points: []point{{x: 1, y: 1}}})
	if !slices.Equal(c.Notes, []string{"rows with no period left out: 1"}) {
		t.Errorf("the notes are %q", c.Notes)
	}

	// Evenly spaced values fill all bins alike, but for the last.
	text := "soup,density\n"
	for i := range 173 {
		text += fmt.Sprintf("%v,%v\n", float64(i%9)/10, float64(i+40)/4096)
	}
	lines, total := mustRead(t, text, Options{Histogram: "density"}).panels[0].lines, 0.0
	for i, bin := range lines[0].points {
		if total += bin.y; bin.y != lines[0].points[0].y && i < len(lines[0].points)-1 {
			t.Errorf("bin %d has %v", i, bin.y)
		}
	}
	if len(lines) != 1 || total != 173 {
		t.Errorf("%d lines count %v values", len(lines), total)
	}
}

func TestScansAreDrawnOnAnyAxes(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		label   string
	}{
		{scanCSV, Options{}, "Update rate"}, {scanCSV, Options{Against: Rule}, "B2/S"}, {decayCSV, Options{}, "Mean density"},
		{scanCSV, Options{Histogram: "population"}, "Count"}, {scanCSV, Options{Histogram: "soup"}, "Histogram of soup"},
	} {
		for _, log := range []bool{false, true} {
			c.options.LogX, c.options.LogY = log, log
			if texts := svgTexts(t, mustRead(t, c.text, c.options)); !slices.Contains(texts, c.label) {
				t.Errorf("%+v: the texts are %q", c.options, texts)
			}
		}
	}
}

func TestBadScans(t *testing.T) {
	for words, c := range map[string]struct {
		text    string
		options Options
	}{
		"two densities":          {decayCSV + "8,8,0.5,0.2,0,1,0.4,\n", Options{}},
		"against the generation": {decayCSV, Options{Against: Noise}},
		"not a probability":      {scanCSV + "8,8,0.5,1,0,B2/S,90,0\n", Options{}},
		"no column noise":        {sweepCSV, Options{Against: Noise}},
		"no column age; it has":  {sweepCSV, Options{Histogram: "age"}},
		"not a number":           {scanCSV, Options{Histogram: "rule"}},
		"a is empty":             {"a,b\n,1\n", Options{Histogram: "a"}},
		"takes neither":          {sweepCSV, Options{Histogram: "period", Against: Size}},
	} {
		if _, err := Read(strings.NewReader(c.text), c.options); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
