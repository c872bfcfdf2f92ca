// Package watch animates a torus or the plane with characters: in a terminal's
// window, where it answers to keys, or as plain frames for a pipe or a file.
package watch

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

// Forever, as the last generation, goes on until stopped.
const Forever = math.MaxInt64

// Options says what to show. Every field but To may be left zero.
type Options struct {
	To     int64           // the last generation
	Every  int64           // generations from one frame to the next; by default 1
	FPS    float64         // frames a second
	Paused bool            // whether to wait for a key at the first frame
	Region image.Rectangle // the cells to show; by default all
	Follow bool            // whether the region grows to hold every live cell
	Scale  raster.Scale    // by default the region is fitted to the window
	Style  Style
}

func (o Options) pace() pace { return pace{cmp.Or(o.FPS, DefaultFPS), cmp.Or(o.Every, 1)} }

// Fill returns the size of the torus that fills out's window, or a standard
// window if out has none, in a style and at a scale that may be zero.
func Fill(out io.Writer, style Style, scale raster.Scale) image.Point {
	window := standardWindow
	if file, ok := asTerminal(out); ok {
		window = windowSize(file)
	}
	return projection{style, cmp.Or(scale, raster.OneToOne)}.cells(roomIn(window))
}

// Run animates a scene on out. It is no error to be ended by ctx, by a key or
// by the reader going away. However it ends, a terminal is left as it was found.
func Run(ctx context.Context, out io.Writer, s scene.Scene, options Options) error {
	if options.To < s.Generation() {
		return exit.Inputf("--to %d is in the past: the input is at generation %d", options.To, s.Generation())
	}
	if options.Scale.Dots > maxZoom {
		return exit.Inputf("--scale %v is too large for characters; use at most %d", options.Scale, maxZoom)
	}
	if err := s.CheckRegion(options.Region); err != nil {
		return exit.Input(err)
	}
	err := s.Start()
	if err != nil {
		return err
	}

	file, onTerminal := asTerminal(out)
	if onTerminal {
		err = animate(ctx, file, s, options)
	} else {
		err = printFrames(ctx, out, s, options)
	}
	if errors.Is(err, ctx.Err()) || readerGone(err, onTerminal) {
		return nil
	}
	return err
}

// animate plays a session. It leaves the last frame on the screen if that was
// reached, and otherwise a line with the generation and the population.
func animate(ctx context.Context, out *os.File, cells scene.Scene, options Options) error {
	window, err := openTerminal(out)
	if err != nil {
		return err
	}
	defer window.close()
	s := newSession(window, cells, options)
	finished, err := s.play(ctx)
	if err != nil {
		return err
	}
	window.leave()

	var lastScreen strings.Builder
	if finished {
		for _, line := range s.shown[:len(s.shown)-1] {
			lastScreen.WriteString(strings.TrimRight(string(line), " ") + "\n")
		}
	}
	_, err = io.WriteString(out, lastScreen.String()+s.camera.caption()+"\n")
	return err
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}
