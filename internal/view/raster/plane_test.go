package raster

import (
	"bytes"
	"image"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
)

func TestThePlaneIsShadedAsATorusIs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	upTo := func(size image.Point) image.Point { return image.Pt(1+random.IntN(size.X), 1+random.IntN(size.Y)) }
	for seed := range uint64(200) {
		size, corner := upTo(image.Pt(300, 300)), image.Pt(random.IntN(min(1<<50, widest/4)), -random.IntN(200))
		torus := tiletest.Soup(size.X, size.Y, []float64{0.001, 0.3, 1}[seed%3], seed)
		p := tiletest.Must(frame.ToPlane((*cells.Grid)(torus), corner))
		region := image.Rectangle{upTo(size).Sub(image.Pt(1, 1)), size}
		region.Max = region.Min.Add(upTo(region.Size()))
		block := upTo(image.Pt(1<<random.IntN(7), 1<<random.IntN(7)))
		if !bytes.Equal(ShadePlane(p, region.Add(corner), block).Pix, Shade(torus, region, block).Pix) {
			t.Fatalf("seed %d: %v in blocks of %v differs", seed, region, block)
		}
	}
}

func TestLargeBlocksOverARegularPattern(t *testing.T) {
	torus, unit := tiletest.Soup(1500, 1300, 0, 0), tiletest.Soup(128, 128, 0.3, 1)
	for y := range torus.Height() {
		for x := range torus.Width() {
			torus.Set(x, y, unit.Alive(x%128, y%128) && (x/256+y/512)%3 != 0)
		}
	}
	corner, region := image.Pt(-512, 1), image.Rect(7, 30, 1500, 1290)
	p := tiletest.Must(frame.ToPlane((*cells.Grid)(torus), corner))
	for _, block := range []image.Point{{128, 128}, {192, 300}, {601, 515}} {
		if !bytes.Equal(ShadePlane(p, region.Add(corner), block).Pix, Shade(torus, region, block).Pix) {
			t.Errorf("blocks of %v differ", block)
		}
	}
}

func TestAVastPatternIsShadedEvenly(t *testing.T) {
	if bits.UintSize < 64 {
		t.Skip("a region is not as wide as the plane where int has 32 bits")
	}
	assembler, node := plane.NewAssembler(0), plane.Leaf(0x0055_0055_0055_0055) // a quarter is alive
	for node.Level() < 60 {
		node = assembler.Join([4]plane.Node{node, node, node, node})
	}
	empty := plane.Empty(60)
	p := tiletest.Must(assembler.Plane(assembler.Join([4]plane.Node{node, empty, empty, empty})))
	const side = min(1<<60/37, widest)
	shades := ShadePlane(p, frame.ToImage(plane.Everywhere()), image.Pt(side, side))
	for i, shade := range shades.Pix {
		switch far := max(i%shades.Stride, i/shades.Stride); {
		case far < 37 && shade != shadeOf(0.25), far > 37 && shade != 0:
			t.Fatalf("dot %d,%d has shade %d", i%shades.Stride, i/shades.Stride, shade)
		}
	}
}
