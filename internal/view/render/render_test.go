package render

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

var asItIs = Timeline{Every: 1}

func encoded(t *testing.T, torus *tile.Torus, options Options) io.Reader {
	t.Helper()
	picture, err := Draw(t.Context(), sceneOf(t, torus), options)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	return tiletest.Must(&file, picture.Encode(&file))
}

func brightness(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }

// checkMarks compares the middle of each cell's square with the cell.
func checkMarks(t *testing.T, picture image.Image, torus *tile.Torus, region image.Rectangle) {
	t.Helper()
	side := picture.Bounds().Dx() / region.Dx()
	if picture.Bounds().Size() != region.Size().Mul(side) {
		t.Fatalf("%v pixels for %v cells", picture.Bounds().Size(), region.Size())
	}
	for y := range region.Dy() {
		for x := range region.Dx() {
			got, alive := brightness(picture.At(x*side+side/2, y*side+side/2)), torus.Alive(region.Min.X+x, region.Min.Y+y)
			if alive && got > 40 || !alive && got != 255 {
				t.Fatalf("at scale %d, cell (%d,%d) is alive: %v, and has brightness %d", side, x, y, alive, got)
			}
		}
	}
}

func TestEachLiveCellIsADarkMark(t *testing.T) {
	torus := tiletest.Soup(67, 21, 0.4, 1)
	for _, region := range []image.Rectangle{raster.Whole(torus), image.Rect(60, -3, 75, 9)} {
		for side := 1; side <= 9; side++ {
			options := Options{Timeline: asItIs, Region: region, Scale: raster.Scale{Dots: side, Cells: 1}}
			checkMarks(t, tiletest.Must(png.Decode(encoded(t, torus, options))), torus, region)
		}
	}
}

func TestPictureSizes(t *testing.T) {
	for _, test := range []struct {
		width, height, pixels int
		want                  image.Point
	}{
		{1, 1, 0, image.Pt(32, 32)},
		{3, 3, 300, image.Pt(300, 300)},
		{100, 50, 0, image.Pt(1000, 500)},
		{1024, 1024, 0, image.Pt(1024, 1024)},
		{1025, 301, 0, image.Pt(513, 151)},
		{1_000_000, 1, 0, image.Pt(1024, 1)},
		{2, 100_000, 100, image.Pt(1, 100)},
	} {
		file := encoded(t, tiletest.Soup(test.width, test.height, 0.5, 1), Options{Timeline: asItIs, Pixels: test.pixels})
		if got := tiletest.Must(png.Decode(file)).Bounds().Size(); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestDenserIsDarker(t *testing.T) {
	previous := 255 + 20
	for _, density := range []float64{0, 0.03, 0.1, 0.5, 1} {
		picture := tiletest.Must(png.Decode(encoded(t, tiletest.Soup(512, 512, density, 1), Options{Timeline: asItIs, Pixels: 8})))
		got := brightness(picture.At(4, 4))
		if got > previous-20 {
			t.Errorf("density %v has brightness %d, after %d", density, got, previous)
		}
		previous = got
	}
	if len(densityPalette) != 256 || !slices.IsSortedFunc(densityPalette, func(a, b color.Color) int { return brightness(b) - brightness(a) }) {
		t.Error("the palette must have a colour for each shade, and never lighten")
	}
}

func TestALoneGliderStandsOut(t *testing.T) {
	for _, at := range []int{0, 2000} {
		picture := tiletest.Must(png.Decode(encoded(t, tiletest.Glider(4096, 4096, at, at), Options{Timeline: asItIs, Pixels: 128})))
		x := at / 32
		dot, beside, far := brightness(picture.At(x, x)), brightness(picture.At(x+3, x)), brightness(picture.At(x+20, x))
		if dot > 100 || beside < 200 || beside > 240 || far != 255 {
			t.Errorf("brightness is %d on the glider, %d beside it and %d far off", dot, beside, far)
		}
	}
}

func TestFramesShowTheirGenerations(t *testing.T) {
	for _, test := range []struct {
		crop   bool
		region image.Rectangle
	}{{false, image.Rect(0, 0, 20, 20)}, {true, image.Rect(5, 5, 13, 13)}} {
		options := Options{Timeline: Timeline{From: 4, To: 16, Every: 5}, Animated: true, FPS: 25, Crop: test.crop}
		animation := tiletest.Must(gif.DecodeAll(encoded(t, tiletest.Glider(20, 20, 5, 5), options)))
		if !slices.Equal(animation.Delay, []int{4, 4, 4, 4}) || animation.LoopCount != 0 {
			t.Fatalf("delays %v, loop count %d", animation.Delay, animation.LoopCount)
		}
		for i, generation := range []int{4, 9, 14, 16} {
			want := tiletest.Glider(20, 20, 5, 5)
			board := naive.From(want)
			board.Step(generation)
			board.CopyTo(want)
			checkMarks(t, animation.Image[i], want, test.region)
		}
	}
}

func TestCroppingNothing(t *testing.T) {
	for _, side := range []int{1, 50} {
		torus := tiletest.Soup(side, side, 0, 1)
		file := encoded(t, torus, Options{Timeline: Timeline{0, 2, 1}, Animated: true, Crop: true})
		checkMarks(t, tiletest.Must(gif.Decode(file)), torus, image.Rect(0, 0, min(side, 3), min(side, 3)))
	}
}

func TestWhatCannotBeDrawnIsRefusedBeforeStepping(t *testing.T) {
	later := Timeline{5, 5, 1}
	for name, options := range map[string]Options{
		"region": {Timeline: later, Region: image.Rect(0, 0, 101, 1)},
		"side":   {Timeline: later, Region: image.Rect(0, 0, 100, 1), Scale: raster.Scale{Dots: 700, Cells: 1}},
		"area":   {Timeline: later, Pixels: 20_000},
		"huge":   {Timeline: later, Scale: raster.Scale{Dots: math.MaxInt32, Cells: 1}},
		"frames": {Timeline: Timeline{0, 9000, 1}, Animated: true},
	} {
		torus := tiletest.Soup(100, 100, 0.5, 1)
		if _, err := Draw(t.Context(), sceneOf(t, torus), options); !errors.Is(err, exit.ErrInput) || torus.Generation() != 0 {
			t.Errorf("%s: %v at generation %d", name, err, torus.Generation())
		}
	}
}

func TestDrawingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Draw(ctx, sceneOf(t, tiletest.Soup(64, 64, 0.5, 1)), Options{Timeline: Timeline{1e6, 1e6, 1}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnimationTimelines(t *testing.T) {
	const last = math.MaxInt64
	for _, test := range []struct {
		now      int64
		from, to *int64
		every    int64
		want     Timeline // zero if refused
	}{
		{now: 7, want: Timeline{7, 107, 1}},
		{from: new(int64(50)), every: 4, want: Timeline{50, 450, 4}},
		{to: new(int64(0)), want: Timeline{0, 0, 1}},
		{to: new(int64(200)), want: Timeline{0, 200, 1}},
		{to: new(int64(1103)), want: Timeline{0, 1103, 6}},
		{to: new(int64(last)), want: Timeline{0, last, last/200 + 1}},
		{now: last - 3, every: 2, want: Timeline{last - 3, last - 1, 2}},
		{to: new(int64(last)), every: 1},
		{now: 9, to: new(int64(8))},
		{now: 9, from: new(int64(8))},
		{from: new(int64(9)), to: new(int64(8))},
	} {
		got, err := Animation(test.now, test.from, test.to, test.every)
		if got != test.want || errors.Is(err, exit.ErrInput) != (test.want == Timeline{}) {
			t.Errorf("got %v, %v; want %v", got, err, test.want)
		}
		if err != nil {
			continue
		}
		if all := slices.Collect(got.generations()); int64(len(all)) != got.frames() || all[0] != got.From || all[len(all)-1] != got.To {
			t.Errorf("%v has %d frames, at %v", got, got.frames(), all)
		}
	}
}

// BenchmarkPNG draws and encodes a 65536² torus.
func BenchmarkPNG(b *testing.B) {
	torus := tiletest.Soup(65536, 65536, 0.5, 1)
	for b.Loop() {
		if err := tiletest.Must(Draw(b.Context(), sceneOf(b, torus), Options{Timeline: asItIs})).Encode(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func sceneOf(t testing.TB, torus *tile.Torus) scene.Scene {
	s := scene.OfTorus(torus, worker.Options{})
	t.Cleanup(s.Close)
	return s
}
