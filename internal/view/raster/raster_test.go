package raster

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

func checkAgainstEachCell(t *testing.T, torus *tile.Torus, region image.Rectangle, block image.Point) {
	t.Helper()
	blocks := Blocks(region.Size(), block)
	want, got := make([]int64, blocks.X*blocks.Y), make([]int64, blocks.X*blocks.Y)
	for y := range region.Dy() {
		for x := range region.Dx() {
			if torus.Alive(region.Min.X+x, region.Min.Y+y) {
				want[y/block.Y*blocks.X+x/block.X]++
			}
		}
	}
	countBlocks(torus, region, block, anyRow, func(y int, live []int64) { copy(got[y*blocks.X:], live) })
	if !slices.Equal(got, want) {
		t.Fatalf("wrong counts for %v of %v in blocks of %v", region, Whole(torus), block)
	}

	var box image.Rectangle
	for y := range torus.Height() {
		for x := range torus.Width() {
			if torus.Alive(x, y) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if got := Track(torus).Box(); got != box {
		t.Fatalf("LiveBox of %v = %v, want %v", Whole(torus), got, box)
	}
}

func TestCountsAndBoxesMatchEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		width, height := 1+random.IntN(300), 1+random.IntN(20)
		torus := tiletest.Soup(width, height, []float64{0, 0.002, 0.03, 0.5, 1}[random.IntN(5)], 1)
		corner := image.Pt(random.IntN(2*width)-width, random.IntN(2*height)-height)
		region := image.Rect(0, 0, 1+random.IntN(width), 1+random.IntN(height)).Add(corner)
		checkAgainstEachCell(t, torus, region, image.Pt(1+random.IntN(1<<random.IntN(9)), 1+random.IntN(8)))
	}
}

func TestCountingInParallel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	torus := tiletest.Soup(1601, 1409, 0.00002, 1)
	checkAgainstEachCell(t, torus, Whole(torus).Add(image.Pt(700, -33)), image.Pt(7, 9))
}

func TestShadesRiseWithDensity(t *testing.T) {
	torus := tiletest.Soup(1000, 1, 0, 1)
	shade := func() int { return int(Shade(torus, Whole(torus), image.Pt(1000, 1)).Pix[0]) }
	shades := []int{shade()}
	for x := range 1000 {
		torus.Set(x, 0, true)
		shades = append(shades, shade())
	}
	if !slices.IsSorted(shades) || shades[0] != 0 || shades[1] < Faintest || shades[1000] != Full {
		t.Errorf("shades = %v", shades)
	}
	if ash, turmoil, soup := shades[30], shades[100], shades[500]; ash < 60 || turmoil-ash < 30 || soup-turmoil < 60 || soup > 200 {
		t.Errorf("3%%, 10%% and 50%% have shades %d, %d and %d, which are hard to tell apart", ash, turmoil, soup)
	}
}

func TestBlocksCutByTheEdgeKeepTheirDensity(t *testing.T) {
	torus := tiletest.Soup(9, 5, 1, 1)
	if got := Shade(torus, Whole(torus), image.Pt(4, 4)).Pix; !slices.Equal(got, slices.Repeat([]uint8{Full}, 6)) {
		t.Errorf("a full torus has shades %v", got)
	}
}

func TestEmphasise(t *testing.T) {
	for _, test := range []struct {
		occupied    int
		least, most uint8
	}{{1, 190, Full}, {100, 100, 130}, {1000, Faintest, Faintest}, {9999, Faintest, Faintest}} {
		shades := image.NewAlpha(image.Rect(0, 0, 100, 100))
		copy(shades.Pix, slices.Repeat([]uint8{Faintest}, test.occupied))
		share := Emphasise(shades)
		if got := shades.Pix[0]; got < test.least || got > test.most || shades.Pix[9999] != 0 || share != float64(test.occupied)/10000 {
			t.Errorf("%d dots: shade %d, background %d, share %v", test.occupied, got, shades.Pix[9999], share)
		}
	}
}

func TestFitIsTheLargestScaleThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		area, room := image.Pt(1+random.IntN(300), 1+random.IntN(300)), image.Pt(1+random.IntN(400), 1+random.IntN(400))
		fits := func(s Scale) bool { return s.Apply(area).X <= room.X && s.Apply(area).Y <= room.Y }
		scale := Fit(area, room)
		larger := Scale{scale.Dots + 1, 1}
		if scale.Cells > 1 {
			larger = Scale{1, scale.Cells - 1}
		}
		if !fits(scale) || fits(larger) {
			t.Fatalf("Fit(%v, %v) = %v", area, room, scale)
		}
	}
}

func TestParseScale(t *testing.T) {
	for text, want := range map[string]Scale{"1": OneToOne, "8": {8, 1}, "1/8": {1, 8}} {
		if got, err := ParseScale(text); got != want || err != nil || got.String() != text {
			t.Errorf("ParseScale(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-2", "1/0", "2/3", "0.5", "1/", "9999999999999999999"} {
		if got, err := ParseScale(text); err == nil {
			t.Errorf("ParseScale(%q) = %v", text, got)
		}
	}
}

func TestRegions(t *testing.T) {
	torus := tiletest.Soup(100, 50, 0, 1)
	for text, want := range map[string]image.Rectangle{
		"1,2,30x40":                  image.Rect(1, 2, 31, 42),
		"1, 2, 30, 40":               image.Rect(1, 2, 31, 42),
		"-5,-5,10X10":                image.Rect(-5, -5, 5, 5),
		"99,49,100x50":               image.Rect(99, 49, 199, 99),
		"100,0,1x1":                  {},
		"0,-51,1x1":                  {},
		"0,0,101x1":                  {},
		"0,0,1x51":                   {},
		"0,0,0x5":                    {},
		"0,0,-1x5":                   {},
		"0,0,5":                      {},
		"0,0,1x99999999999999999999": {},
	} {
		got, err := ParseRegion(text)
		if err == nil {
			err = CheckRegion(torus, got)
		}
		if (err != nil) != want.Empty() || err == nil && got != want {
			t.Errorf("region %q = %v, %v; want %v", text, got, err, want)
		}
	}
}

func BenchmarkShade(b *testing.B) {
	for _, side := range []int{4096, 65536} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			torus := tiletest.Soup(side, side, 0.5, 1)
			b.SetBytes(int64(side) * int64(side) / 8)
			for b.Loop() {
				Shade(torus, Whole(torus), image.Pt(side/1024, side/1024))
			}
		})
	}
}

// FuzzRegionAndScale checks that whatever the flags accept can be drawn.
func FuzzRegionAndScale(f *testing.F) {
	f.Add("-3,2,70x5", "1/8")
	f.Add("0, 0, 1, 1", "2")
	torus := tiletest.Soup(70, 9, 0.4, 1)
	f.Fuzz(func(t *testing.T, regionText, scaleText string) {
		region, regionErr := ParseRegion(regionText)
		scale, scaleErr := ParseScale(scaleText)
		if regionErr == nil && scaleErr == nil && CheckRegion(torus, region) == nil {
			checkAgainstEachCell(t, torus, region, scale.Block())
		}
	})
}
