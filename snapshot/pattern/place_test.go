package pattern_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestPlacement(t *testing.T) {
	for _, c := range []struct {
		file          string
		width, height int
		want          string
	}{
		{"#Life 1.06\n0 -1\n", 8, 8, "(4,3)"},
		{"#Life 1.06\n0 0\n", 7, 5, "(3,2)"},
		{"#Life 1.05\n#P -4 3\n*\n*\n", 8, 8, "(0,0) (0,7)"},
		{"[M2]\n*$\n4 0 0 0 1\n", 8, 8, "(4,5)"},
		{"3o!", 8, 5, "(3,2) (4,2) (5,2)"},
		{"2o$2o!", 7, 7, "(2,2) (3,2) (2,3) (3,3)"},
		{"O...\n", 8, 1, "(2,0)"},
		{"x = 4, y = 1\no!", 8, 1, "(2,0)"},
		{"x = 400, y = 400\no!", 8, 8, "(4,4)"},
		{"#CXRLE Pos=2,3\n3o$o!", 8, 8, "(6,0) (0,7) (6,7) (7,7)"},
		{fmt.Sprintf("#CXRLE Pos=%d,-80\nobo!", -(math.MaxInt>>8)-2), 8, 8, "(3,4) (5,4)"},
		{"x = 1, y = 1, rule = Life:T3,5\no!", 0, 0, "(1,2)"},
		{"x = 1, y = 1, rule = Life:T3,5\no!", 9, 9, "(4,4)"},
		{"0 0\n0 1\n", 2, 2, "(1,1)"},
	} {
		if torus, _ := read(t, c.file, sized(c.width, c.height)); liveCells(torus) != c.want {
			t.Errorf("%q on %dx%d is %s, want %s", c.file, c.width, c.height, liveCells(torus), c.want)
		}
	}
}

func TestSizesThatConflict(t *testing.T) {
	refuses(t, "12o!", sized(8, 8), "12x1, larger than the 8x8")
	refuses(t, "#Life 1.06\n0 0\n0 8\n", sized(8, 8), "1x9, larger than the 8x8")
	refuses(t, "0 1\n", sized(8, 8), "whole torus of 2x1, not 8x8")
	refuses(t, "P1 2 1 0 1", sized(1, 2), "whole torus of 2x1, not 1x2")
	if _, _, err := pattern.Read(strings.NewReader("o!"), sized(8, 0)); !errors.Is(err, tile.ErrSize) {
		t.Errorf("a height of 0 gives %v", err)
	}
}

func TestSizing(t *testing.T) {
	for _, c := range []struct {
		file    string
		options pattern.Options
		sizing  pattern.Sizing
		view    image.Rectangle
	}{
		{"3o!", pattern.Options{}, pattern.SizedToBox, image.Rect(-1, 0, 2, 1)},
		{"#CXRLE Pos=50,60\n3o!", pattern.Options{}, pattern.SizedToBox, image.Rect(50, 60, 53, 61)},
		{"3o!", pattern.Options{Width: 4, Height: 3, To: 10}, pattern.SizedByOptions, image.Rect(-2, -1, 2, 2)},
		{"x=3,y=1,rule=Life:T4,3\n3o!", pattern.Options{To: 10}, pattern.SizedByFile, image.Rect(-2, -1, 2, 2)},
		{"1 1 1", pattern.Options{To: 10}, pattern.SizedByFile, image.Rect(-1, 0, 2, 1)},
		{"3o!", pattern.Options{To: 10}, pattern.SizedForPlane, image.Rect(-11, -10, 12, 11)},
		{"#CXRLE Gen=1000\n3o!", pattern.Options{To: 1010}, pattern.SizedForPlane, image.Rect(-11, -10, 12, 11)},
		{"#CXRLE Pos=-50,60\no!", pattern.Options{To: 10}, pattern.SizedForPlane, image.Rect(-60, -70, 60, 71)},
		{"#CXRLE Pos=1000000,1000000\no!", pattern.Options{To: 1}, pattern.SizedForPlane, image.Rect(999999, 999999, 1000002, 1000002)},
	} {
		_, info := read(t, c.file, c.options)
		if view := image.Rect(0, 0, info.Width, info.Height).Add(info.Corner); view != c.view || info.Sizing != c.sizing {
			t.Errorf("%q with %+v is %v, sizing %d; want %v, sizing %d", c.file, c.options, view, info.Sizing, c.view, c.sizing)
		}
		if inspected, err := pattern.Inspect(strings.NewReader(c.file), c.options); inspected != info {
			t.Errorf("%q is inspected as %+v, %v, but read as %+v", c.file, inspected, err, info)
		}
	}
	if _, _, err := pattern.Read(strings.NewReader("o!"), pattern.Options{To: 1<<63 - 1}); !errors.Is(err, tile.ErrSize) {
		t.Errorf("the plane for ever gives %v", err)
	}
}

// B1 grows at the speed of light in every direction, so it needs every cell of the margin.
func TestThePlanesTorusNeverWraps(t *testing.T) {
	for _, position := range []string{"", "#CXRLE Pos=-7,4\n", "#CXRLE Pos=3,-9\n"} {
		file := position + "x = 2, y = 3, rule = B1/S1\no$bo$2o!"
		for to := int64(1); to < 12; to++ {
			chosen, _ := read(t, file, pattern.Options{To: to})
			roomy, _ := read(t, file, sized(99, 99))
			as106 := pattern.WriteOptions{Format: pattern.Life106}
			if write(t, stepped(t, chosen, to), as106) != write(t, stepped(t, roomy, to), as106) {
				t.Errorf("%q differs from the plane at generation %d", file, to)
			}
		}
	}
}
