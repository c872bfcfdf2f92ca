package watch

import (
	"bytes"
	"context"
	"image"
	"io"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/view/raster"
	"github.com/lifebatch/lifebatch/internal/view/scene"
)

var (
	// plainRoom is the characters that a plain frame is fitted to.
	plainRoom = image.Pt(1024, 1024)
	// largestFrame is the most that it takes at a scale that was asked for.
	largestFrame = image.Pt(4096, 4096)
)

// printFrames writes one frame after another, with no escape sequences.
func printFrames(ctx context.Context, out io.Writer, s scene.Scene, options Options) error {
	ignoreSIGPIPE()
	camera, pace := newCamera(s, options), options.pace()
	// Frames without end are a live feed, and would fill a disk at full speed.
	paced := options.FPS > 0 || options.To == Forever
	for {
		began := time.Now()
		frame, err := plainFrame(camera)
		if err != nil {
			return err
		}
		if err := writeUnlessStopped(ctx, out, frame); err != nil || s.Generation() == options.To {
			return err
		}
		if err := s.Run(ctx, pace.after(s.Generation(), options.To)); err != nil {
			return err
		}
		if paced {
			if err := sleep(ctx, pace.interval()-time.Since(began)); err != nil {
				return err
			}
		}
	}
}

func plainFrame(c *camera) ([]byte, error) {
	c.focus(plainRoom)
	if size := c.characters(c.subject.Size()); !fits(size, largestFrame) {
		return nil, exit.Inputf("at scale %v a frame would be %dx%d characters, and the limit is %dx%d; use a smaller --scale or --region",
			c.scale, size.X, size.Y, largestFrame.X, largestFrame.Y)
	}
	frame := bytes.NewBufferString(c.caption())
	if c.scale != raster.OneToOne {
		frame.WriteString("  scale " + c.scale.String())
	}
	frame.WriteByte('\n')
	for _, line := range c.draw(c.scene, c.subject) {
		frame.WriteString(string(line) + "\n")
	}
	return frame.Bytes(), nil
}

// writeUnlessStopped gives up on a reader that has stalled, such as a pager,
// once ctx ends.
func writeUnlessStopped(ctx context.Context, out io.Writer, frame []byte) error {
	written := make(chan error, 1)
	go func() {
		_, err := out.Write(frame)
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
	}
	const grace = 250 * time.Millisecond // so that a reader who keeps up gets a whole frame
	select {
	case <-written:
	case <-time.After(grace):
	}
	return ctx.Err()
}
