// Package diff finds the cells in which two grids differ, and draws them.
package diff

import (
	"cmp"
	"image"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/tile"
)

// listed is how many cells a report names.
const listed = 10

// A Report says how two grids differ.
type Report struct {
	Differing plane.Count `json:"differing"`
	OnlyA     plane.Count `json:"only_a"`
	OnlyB     plane.Count `json:"only_b"`
	First     []Cell      `json:"first"`

	// The size is zero on the plane.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`

	// Likeness is set if the cells differ, but B has the pattern of A.
	Likeness *Likeness `json:"-"`
	Picture  *Picture  `json:"-"`
}

// A Cell is alive in one grid alone. On a torus it is counted from the top left.
type Cell struct {
	X int64 `json:"x"`
	Y int64 `json:"y"`
	A bool  `json:"a"`
	B bool  `json:"b"`
}

// Compare takes grids from [gridfile.LoadPair]. To need no third torus, it leaves in each
// only the cells that the other lacks.
func Compare(a, b gridfile.Grid, drawn bool) (r Report, err error) {
	if a.Torus != nil {
		r.Width, r.Height = a.Torus.Width(), a.Torus.Height()
		r.Likeness = likenessOnGrid(a.Torus, b.Torus)
	} else {
		r.Likeness = likenessOnPlane(a.Plane, b.Plane)
	}
	if drawn {
		r.Picture = newPicture(regionOf(a, b), a)
	}
	if err := dropCommon(&a, &b); err != nil {
		return r, err
	}
	if drawn {
		r.Picture.mark(a, b)
	}
	var firstA, firstB []plane.Point
	r.OnlyA, firstA = liveCells(a)
	r.OnlyB, firstB = liveCells(b)
	r.Differing, r.First = r.OnlyA.Add(r.OnlyB), []Cell{}
	first := slices.Concat(firstA, firstB)
	slices.SortFunc(first, plane.Point.Compare)
	for _, cell := range first[:min(len(first), listed)] {
		inA := slices.Contains(firstA, cell)
		r.First = append(r.First, Cell{cell.X, cell.Y, inA, !inA})
	}
	return r, nil
}

// regionOf returns the cells to draw: a whole torus, or the box of both patterns.
func regionOf(a, b gridfile.Grid) image.Rectangle {
	if a.Torus != nil {
		return raster.Whole(a.Torus)
	}
	return frame.ToImage(frame.Round(frame.FromImage(frame.ToImage(a.Plane.Box()).Union(frame.ToImage(b.Plane.Box()))), plane.Rect{}))
}

func dropCommon(a, b *gridfile.Grid) error {
	if a.Torus == nil {
		onlyA, errA := a.Plane.Without(b.Plane)
		onlyB, errB := b.Plane.Without(a.Plane)
		a.Plane, b.Plane = onlyA, onlyB
		return cmp.Or(errA, errB)
	}
	gridA, gridB := (*cells.Grid)(a.Torus), (*cells.Grid)(b.Torus)
	gridA.InParallel(func(top, end int) {
		for y := top; y < end; y++ {
			for x := 0; x < gridA.Width(); x += 64 {
				if wordA, wordB := gridA.Word(x, y), gridB.Word(x, y); wordA&wordB != 0 {
					gridA.SetWord(x, y, wordA&^wordB)
					gridB.SetWord(x, y, wordB&^wordA)
				}
			}
		}
	})
	return nil
}

func liveCells(g gridfile.Grid) (count plane.Count, first []plane.Point) {
	if g.Torus == nil {
		return g.Plane.Population(), g.Plane.First(listed)
	}
	return plane.CountOf(g.Torus.Population()), firstOnTorus(g.Torus)
}

func firstOnTorus(t *tile.Torus) (first []plane.Point) {
	for x, y := range t.Cells(0, 0, t.Width(), t.Height()) {
		if first = append(first, plane.Point{X: int64(x), Y: int64(y)}); len(first) == listed {
			break
		}
	}
	return first
}
