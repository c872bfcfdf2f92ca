// Package render draws a torus or the plane as a PNG, and its evolution as a GIF.
//
// Scaled up, a live cell is a dark mark on white. Scaled down, a pixel's shade
// tells the density of its cells.
package render

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

const (
	// The longest side of a picture by default, in pixels.
	StillPixels, AnimatedPixels = 1024, 640
	// largestMark keeps a glider from filling the picture by default.
	largestMark = 32

	// The limits on a frame's side, its area, and the area of all frames.
	maxSide, maxFramePixels, maxPixels = 1<<16 - 1, 1 << 28, 1 << 30
)

// The frames a second that browsers play truly, and the default.
const MinFPS, MaxFPS, DefaultFPS = 0.01, 50, 10

// Options says what to draw. All but Timeline may be left zero.
type Options struct {
	Timeline Timeline
	Animated bool            // whether it is a GIF; a PNG's timeline has one frame
	FPS      float64         // frames a second
	Region   image.Rectangle // the cells to draw; by default all
	Crop     bool            // whether the region is instead the box of all that lives in any frame
	Frame    image.Rectangle // of the plane: if set, a cropped region stays within it, and regions are told from its top left
	Scale    raster.Scale    // by default the largest that Pixels allows
	Pixels   int             // the most on a side
	Progress *progress.Line
}

// delay returns a frame's time, in the hundredths of a second that a GIF counts.
func (o Options) delay() int { return int(math.Round(100 / cmp.Or(o.FPS, DefaultFPS))) }

// A Picture has been drawn, and is ready to be encoded.
type Picture struct {
	Region image.Rectangle
	Scale  raster.Scale
	Frames []*image.Paletted

	options Options
}

// Draw steps a scene along the timeline, and draws it. Options that cannot be
// met are refused before the stepping, unless they depend on its outcome.
func Draw(ctx context.Context, s scene.Scene, options Options) (*Picture, error) {
	p := &Picture{Region: cmp.Or(options.Region, s.Bounds()), options: options}
	if err := s.CheckRegion(p.Region); err != nil {
		return nil, exit.Input(err)
	}
	if !options.Crop {
		if err := p.chooseScale(s.FreeMemory()); err != nil {
			return nil, err
		}
	}
	player := &player{scene: s, progress: options.Progress}
	if options.Crop {
		box, err := player.liveBox(ctx, options.Timeline)
		if err != nil {
			return nil, err
		}
		p.Region = withMargin(box, cmp.Or(options.Frame, s.Bounds()))
		if err := p.chooseScale(s.FreeMemory()); err != nil {
			return nil, err
		}
	}
	err := player.play(ctx, options.Timeline, func() {
		p.Frames = append(p.Frames, draw(s.Shade(p.Region, p.Scale.Block()), p.Scale))
	})
	return p, err
}

// withMargin leaves some dead cells round the live ones, as far as the bounds allow.
func withMargin(box, bounds image.Rectangle) image.Rectangle {
	if box.Empty() {
		box = raster.Centred(raster.Centre(bounds), image.Pt(1, 1))
	}
	return box.Inset(-1 - max(box.Dx(), box.Dy())/50).Intersect(bounds)
}

// chooseScale refuses a picture whose frames do not fit in room bytes.
func (p *Picture) chooseScale(room int64) error {
	pixels := StillPixels
	if p.options.Animated {
		pixels = AnimatedPixels
	}
	pixels = cmp.Or(p.options.Pixels, pixels)
	fitted := raster.Fit(p.Region.Size(), image.Pt(pixels, pixels))
	if p.options.Pixels == 0 {
		fitted.Dots = min(fitted.Dots, largestMark)
	}
	p.Scale = cmp.Or(p.options.Scale, fitted)

	size := p.Size()
	if max(size.X, size.Y) > maxSide || size.X*size.Y > maxFramePixels {
		return exit.Inputf("the picture would be %dx%d pixels, and the limit is %d on a side and %d in all; use a smaller --scale, --pixels or --region",
			size.X, size.Y, maxSide, maxFramePixels)
	}
	// The other half is for the shades that a frame is drawn from.
	frames, most := p.options.Timeline.frames(), min(maxPixels, room/2)/int64(size.X*size.Y)
	if most == 0 {
		return exit.Inputf("a picture of %dx%d pixels does not fit in memory beside the cells; use a smaller --scale, --pixels or --region", size.X, size.Y)
	}
	if frames > most {
		return exit.Inputf("%d frames of %dx%d pixels are too many, and %d would fit; use a larger --every or fewer --pixels",
			frames, size.X, size.Y, most)
	}
	return nil
}

// Size returns the picture's pixels, across and down.
func (p *Picture) Size() image.Point { return p.Scale.Apply(p.Region.Size()) }

// String tells what the picture shows, in the terms of the flags that would draw it again.
func (p *Picture) String() string {
	timeline := p.options.Timeline
	when := fmt.Sprintf("generation %d", timeline.To)
	if len(p.Frames) > 1 {
		when = fmt.Sprintf("%d frames, generations %d to %d, every %d", len(p.Frames), timeline.From, timeline.To, timeline.Every)
	}
	return p.describe(when)
}

func (p *Picture) describe(when string) string {
	size := p.Size()
	corner := p.Region.Min.Sub(p.options.Frame.Min)
	return fmt.Sprintf("%dx%d pixels: region %d,%d,%dx%d at scale %v, %s",
		size.X, size.Y, corner.X, corner.Y, p.Region.Dx(), p.Region.Dy(), p.Scale, when)
}

// Encode writes the picture's file. A GIF plays in a loop.
func (p *Picture) Encode(out io.Writer) error {
	buffered := bufio.NewWriter(out)
	var err error
	if p.options.Animated {
		size := p.Size()
		err = gif.EncodeAll(buffered, &gif.GIF{
			Image:  p.Frames,
			Delay:  slices.Repeat([]int{p.options.delay()}, len(p.Frames)),
			Config: image.Config{ColorModel: p.Frames[0].Palette, Width: size.X, Height: size.Y},
		})
	} else {
		err = png.Encode(buffered, p.Frames[0])
	}
	return cmp.Or(err, buffered.Flush())
}
