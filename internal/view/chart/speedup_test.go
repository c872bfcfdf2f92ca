package chart

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

const (
	// haloCSV has the columns of the first release.
	haloCSV = `workers,cells_per_second,speedup,series,baseline,halo
1,1e9,1,1,,1
2,1.5e9,1.5,1,,1
1,4e9,1,2,,16
2,8e9,2,2,,16
1,2e9,1,3,,4
2,2e9,1,3,,4
1,5e8,0.5,4,naive,0
`
	// In tileCSV the halo is tuned to each tile.
	tileCSV = `workers,cells_per_second,speedup,series,halo,tile_width,tile_height,halo_asked,tile_asked
1,3e9,1,1,8,1024,16,auto,1024x16
1,1e9,1,2,4,256,8,auto,100x8
1,5e9,1,3,32,1024,512,auto,auto
`
)

func TestAgainstHalo(t *testing.T) {
	c := mustRead(t, haloCSV, Options{Efficiency: true})
	checkLines(t, c.panels[0],
		line{name: "1 worker", points: []point{{x: 1, y: 1}, {x: 4, y: 2}, {x: 16, y: 4}}},
		line{name: "2 workers", appearance: 1, points: []point{{x: 1, y: 1.5}, {x: 4, y: 2}, {x: 16, y: 8}}},
		line{name: "naive baseline", kind: curve, appearance: 2, points: []point{{x: 1, y: 0.5}, {x: 16, y: 0.5}}})
	checkLines(t, c.panels[1],
		line{name: "1 worker", points: []point{{x: 1, y: 1}, {x: 4, y: 1}, {x: 16, y: 1}}},
		line{name: "2 workers", appearance: 1, points: []point{{x: 1, y: 0.75}, {x: 4, y: 0.5}, {x: 16, y: 1}}},
		line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: 16, y: 1}}})
	if !slices.Contains(svgTexts(t, c), "Rate and efficiency against halo") {
		t.Errorf("the title is %q", c.title)
	}
}

func TestAgainstTile(t *testing.T) {
	c := mustRead(t, tileCSV, Options{LogX: true})
	checkLines(t, c.panels[0], line{name: "measured", points: []point{{x: 1, y: 1}, {x: 2, y: 3}, {x: 3, y: 5}}})
	if x := c.panels[0].x; len(c.panels) != 1 || x.log || !slices.Equal(x.names, []string{"256×8", "1024×16", "1024×512"}) {
		t.Errorf("%d panels, against %+v", len(c.panels), x)
	}
	if texts := svgTexts(t, mustRead(t, tileCSV, Options{Against: Workers})); !slices.Contains(texts, "halo 4, tile 256×8") || !slices.Contains(texts, "halo 32, tuned tile") {
		t.Errorf("against workers: %q", texts)
	}
}

func TestEfficiencyAgainstWorkers(t *testing.T) {
	checkLines(t, mustRead(t, "workers,speedup\n2,1.5\n4,2\n", Options{Efficiency: true}).panels[0],
		line{name: "measured", points: []point{{x: 2, y: 0.75}, {x: 4, y: 0.5}}},
		line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: 4, y: 1}}})
}

func TestOptionsThatTheTableCannotServe(t *testing.T) {
	for _, test := range []struct {
		text    string
		options Options
		words   string
	}{
		{haloCSV, Options{Against: Tile}, "bench --tile"},
		{"workers,speedup\n1,1\n", Options{Against: Halo}, "needs a halo"},
		{haloCSV, Options{Against: Size}, "workers, halo or tile"},
		{sweepCSV, Options{Against: Halo}, "size, soup, rule"},
		{statsCSV, Options{Against: Workers}, "for that of bench"},
		{statsCSV, Options{Efficiency: true}, "only for the CSV of bench"},
	} {
		if _, err := Read(strings.NewReader(test.text), test.options); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), test.words) {
			t.Errorf("%+v: got %v, want %q", test.options, err, test.words)
		}
	}
}
