package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"iter"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/internal/view/scene"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A TimeLapse is a GIF of a run's snapshots. It holds one snapshot and one frame at a
// time, however many there are.
type TimeLapse struct {
	fsys      vfs.FS
	snapshots []rundir.KeptSnapshot
	picture   Picture // without frames

	torus   *tile.Torus // serves every snapshot
	lost    map[int64]bool
	readErr error

	frames   int
	from, to int64
}

// NewTimeLapse frames some snapshots of one run, and refuses options that cannot be met.
// It needs Options.Progress, and ignores Timeline and Animated.
func NewTimeLapse(ctx context.Context, fsys vfs.FS, snapshots []rundir.KeptSnapshot, options Options) (*TimeLapse, error) {
	options.Animated, options.Timeline = true, Timeline{Every: 1}
	l := &TimeLapse{fsys: fsys, snapshots: snapshots, picture: Picture{options: options}, lost: map[int64]bool{}}
	// The plane's boxes are in the headers. Those of a torus have to be found.
	onPlane := snapshots[0].Header.IsPlane()
	var last scene.Scene
	var box image.Rectangle
	for last = range l.scenes(ctx) {
		if onPlane || !options.Crop {
			break
		}
		box = box.Union(last.Box())
	}
	if l.readErr != nil {
		return nil, l.readErr
	}
	for _, s := range snapshots {
		box = box.Union(frame.ToImage(s.Header.Plane.Box))
	}
	l.picture.Region = cmp.Or(options.Region, last.Bounds())
	if options.Crop || onPlane && options.Region.Empty() {
		l.picture.Region = withMargin(box, last.Bounds())
	}
	if err := last.CheckRegion(l.picture.Region); err != nil {
		return nil, exit.Input(err)
	}
	return l, l.picture.chooseScale(last.FreeMemory())
}

// scenes loads each snapshot in turn. It passes over those that are damaged or have
// been pruned meanwhile, and sets readErr on any other failure, or if none is left.
func (l *TimeLapse) scenes(ctx context.Context) iter.Seq[scene.Scene] {
	return func(yield func(scene.Scene) bool) {
		line := l.picture.options.Progress
		var reached atomic.Int64
		defer line.Show(func() string { return fmt.Sprintf("snapshot %d of %d", reached.Load(), len(l.snapshots)) })()
		for _, snapshot := range l.snapshots {
			if reached.Add(1); l.lost[snapshot.Generation] {
				continue
			}
			if l.readErr = ctx.Err(); l.readErr != nil {
				return
			}
			switch s, err := l.load(snapshot); {
			case errors.Is(err, exit.ErrDamaged), errors.Is(err, fs.ErrNotExist):
				if l.lost[snapshot.Generation] = true; len(l.lost) == len(l.snapshots) {
					l.readErr = fmt.Errorf("no snapshot is left to draw: %w", err)
					return
				}
				line.Notef("warning: %v; it is left out", err)
			case err != nil:
				l.readErr = err
				return
			case !yield(s):
				return
			}
		}
	}
}

func (l *TimeLapse) load(snapshot rundir.KeptSnapshot) (_ scene.Scene, err error) {
	if snapshot.Header.IsPlane() {
		p, _, err := snapfile.LoadPlane(l.fsys, snapshot.Path)
		return scene.OfPlane(p, worker.Options{}), err
	}
	if l.torus == nil {
		if l.torus, err = tile.New(snapshot.Header.Width, snapshot.Header.Height); err != nil {
			return nil, err
		}
	}
	if err := snapfile.Restore(l.fsys, snapshot.Path, l.torus); err != nil {
		return nil, err
	}
	return scene.OfTorus(l.torus, worker.Options{}), nil
}

// Encode draws the frames as it writes them.
func (l *TimeLapse) Encode(ctx context.Context, out io.Writer) error {
	p := &l.picture
	stream := gifStream{out: out, delay: p.options.delay()}
	for s := range l.scenes(ctx) {
		if err := stream.add(draw(s.Shade(p.Region, p.Scale.Block()), p.Scale)); err != nil {
			return err
		}
		if l.frames, l.to = stream.frames, s.Generation(); l.frames == 1 {
			l.from = l.to
		}
	}
	if l.readErr != nil {
		return l.readErr
	}
	return stream.end()
}

// ReadError returns the error of Encode, unless it came from writing.
func (l *TimeLapse) ReadError() error { return l.readErr }

// String tells what Encode has drawn.
func (l *TimeLapse) String() string {
	if l.frames == 1 {
		return l.picture.describe(fmt.Sprintf("1 frame, generation %d", l.to))
	}
	return l.picture.describe(fmt.Sprintf("%d frames, generations %d to %d", l.frames, l.from, l.to))
}
