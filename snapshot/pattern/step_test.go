package pattern_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// These tests take small files all the way through the engine. Each stands for
// a kind of fault that has been reported against other Life programs.

func stepped(t *testing.T, torus *tile.Torus, to int64) *tile.Torus {
	t.Helper()
	if err := worker.Run(t.Context(), torus, to, worker.Options{}); err != nil {
		t.Fatal(err)
	}
	return torus
}

func TestOneStepAcrossEdges(t *testing.T) {
	for _, c := range []struct {
		width, height int
		from, want    string
	}{
		{8, 5, "(0,1) (0,2) (0,3)", "(0,2) (1,2) (7,2)"},
		{65, 5, "(64,1) (64,2) (64,3)", "(0,2) (63,2) (64,2)"},
		{5, 8, "(1,0) (2,0) (3,0)", "(2,0) (2,1) (2,7)"},
		{7, 5, "(0,0) (6,0) (0,4) (6,4)", "(0,0) (6,0) (0,4) (6,4)"},
	} {
		file := "#Life 1.06\n"
		for cell := range strings.FieldsSeq(c.from) {
			var x, y int
			fmt.Sscanf(cell, "(%d,%d)", &x, &y)
			file += fmt.Sprintln(x-c.width/2, y-c.height/2)
		}
		torus, _ := read(t, file, sized(c.width, c.height))
		if got := liveCells(stepped(t, torus, 1)); got != c.want {
			t.Errorf("%s on %dx%d becomes %s, want %s", c.from, c.width, c.height, got, c.want)
		}
	}
}

func TestPopulations(t *testing.T) {
	for _, c := range []struct {
		file     string
		side     int
		to, want int64
	}{
		{"x = 2, y = 1, rule = B2/S\n2o!", 0, 1, 4},
		{"3o!", 3, 1, 9},
		{"3o!", 3, 2, 0},
		{"x = 1, y = 1, rule = B/S8\no!", 1, 1, 1},
		{"x = 1, y = 1, rule = B0/S\n!", 5, 1, 25},
		{"b2o$2o$bo!", 0, 1103, 116},
	} {
		torus, _ := read(t, c.file, pattern.Options{Width: c.side, Height: c.side, To: c.to})
		if got := stepped(t, torus, c.to).Population(); got != c.want {
			t.Errorf("%q has %d cells at generation %d, want %d", c.file, got, c.to, c.want)
		}
	}
}

func TestGenerationsPast32Bits(t *testing.T) {
	const to = 1<<32 + 1
	torus, _ := read(t, "#CXRLE Gen=4294967295\n3o!", pattern.Options{To: to})
	before := liveCells(torus)
	if after := liveCells(stepped(t, torus, to)); after != before || torus.Generation() != to {
		t.Errorf("%s became %s, at generation %d", before, after, torus.Generation())
	}
}

func TestSoupDensities(t *testing.T) {
	const side = 1024
	torus := tiletest.Soup(side, side, 0.5, 1)
	for _, c := range []struct {
		to          int64
		want, error float64
	}{{1, 35.0 / 128, 0.003}, {20000, 0.0287, 0.001}} {
		if got := float64(stepped(t, torus, c.to).Population()) / (side * side); got < c.want-c.error || got > c.want+c.error {
			t.Errorf("the density at generation %d is %.4f, want %.4f", c.to, got, c.want)
		}
	}
}

func TestTheExamplesDoWhatTheySay(t *testing.T) {
	for _, c := range []struct {
		name           string
		to, population int64
		returns        bool
	}{
		{"acorn.rle", 5206, 633, false},
		{"diehard.rle", 129, 2, false},
		{"diehard.rle", 130, 0, false},
		{"glider.rle", 4, 5, false},
		{"gosper-gun.rle", 300, 36 + 10*5, false},
		{"grid.txt", 96, 5, true},
		{"pulsar.cells", 3, 48, true},
		{"r-pentomino.rle", 1103, 116, false},
		{"replicator.rle", 12, 24, false},
	} {
		torus, err := pattern.Load(filepath.Join("../../examples", c.name), pattern.Options{To: c.to})
		if err != nil {
			t.Fatal(err)
		}
		before := torus.Digest()
		if got := stepped(t, torus, c.to).Population(); got != c.population || (torus.Digest() == before) != c.returns {
			t.Errorf("%s at generation %d has %d cells, want %d; or it should return: %v", c.name, c.to, got, c.population, c.returns)
		}
	}
}
