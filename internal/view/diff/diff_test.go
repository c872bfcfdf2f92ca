package diff

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/tile"
)

func TestReportAndPictureAgreeWithSingleCells(t *testing.T) {
	const width, height = 130, 20
	a, b := tiletest.Soup(width, height, 0.4, 1), tiletest.Soup(width, height, 0.5, 2)
	for name, gridOf := range map[string]func(*tile.Torus) gridfile.Grid{
		"torus": func(t *tile.Torus) gridfile.Grid { return gridfile.Grid{Torus: t.Clone()} },
		"plane": func(t *tile.Torus) gridfile.Grid {
			return gridfile.Grid{Plane: tiletest.Must(frame.ToPlane((*cells.Grid)(t), image.Point{}))}
		},
	} {
		r := tiletest.Must(Compare(gridOf(a), gridOf(b), true))
		picture, side := decoded(r.Picture), r.Picture.scale.Dots
		var differing []Cell
		for y := range height {
			for x := range width {
				inA, inB := a.Alive(x, y), b.Alive(x, y)
				if inA != inB {
					differing = append(differing, Cell{int64(x), int64(y), inA, inB})
				}
				want := map[[2]bool]uint8{{true, false}: onlyA, {false, true}: onlyB, {true, true}: alive}[[2]bool{inA, inB}]
				if got := picture.ColorIndexAt(x*side, y*side); got != want {
					t.Fatalf("%s: the cell %d,%d has colour %d, want %d", name, x, y, got, want)
				}
			}
		}
		if r.Differing != plane.CountOf(int64(len(differing))) || !slices.Equal(r.First, differing[:listed]) {
			t.Errorf("%s: %v differ, from %v; want %d, from %v", name, r.Differing, r.First, len(differing), differing[:listed])
		}
	}
}

func TestOneCellShowsInAReducedPicture(t *testing.T) {
	a := tiletest.Soup(4096, 64, 0.5, 1)
	a.Set(2000, 32, false)
	b := a.Clone()
	b.Set(2000, 32, true)
	picture := decoded(tiletest.Must(Compare(gridfile.Grid{Torus: a}, gridfile.Grid{Torus: b}, true)).Picture)
	if got := bytes.Count(picture.Pix, []byte{onlyB}); got != 49 || picture.ColorIndexAt(500, 8) != onlyB {
		t.Errorf("%d pixels are blue", got)
	}
}

func decoded(p *Picture) *image.Paletted {
	var file bytes.Buffer
	return tiletest.Must(png.Decode(tiletest.Must(&file, p.Encode(&file)))).(*image.Paletted)
}
