package job

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/worker"
)

// A planeWorld is a pattern on the infinite plane. It is its own engine.
type planeWorld struct {
	origin *origin
	frame  plane.Rect  // or zero, for the box of the live cells
	latest plane.Plane // the universe may be ahead of it

	// These are nil before newEngine.
	universe *universe.Universe
	clock    *clock
}

// now returns the pattern at its present generation.
func (w *planeWorld) now() (plane.Plane, error) {
	if w.latest.Generation != w.Generation() {
		reached, err := w.universe.Plane()
		if err != nil {
			return reached, err
		}
		w.latest = reached
	}
	return w.latest, nil
}

func (w *planeWorld) Generation() int64 {
	if w.universe == nil {
		return w.latest.Generation
	}
	return w.universe.Generation()
}

func (w *planeWorld) population() plane.Count {
	if w.latest.Generation == w.Generation() {
		return w.latest.Population()
	}
	return w.universe.Population()
}

func (w *planeWorld) area() float64 {
	if w.frame.IsEmpty() {
		return math.Inf(1)
	}
	return float64(w.frame.Width) * float64(w.frame.Height)
}

func (w *planeWorld) bytes() int64 { return w.latest.Bytes() }

func (w *planeWorld) loadOrigin() (err error) {
	w.latest, err = w.origin.pattern()
	return err
}

func (w *planeWorld) Save(fsys vfs.FS, path string, run uint64) error {
	p, err := w.now()
	if err != nil {
		return err
	}
	return snapfile.SavePlane(fsys, path, p, w.frame, run)
}

func (w *planeWorld) Restore(fsys vfs.FS, path string) (err error) {
	w.latest, _, err = snapfile.LoadPlane(fsys, path)
	return err
}

func (w *planeWorld) cells() (gridfile.Grid, error) {
	p, err := w.now()
	return gridfile.Grid{Plane: p}, err
}

func (w *planeWorld) place(region image.Rectangle) (plane.Rect, error) {
	return placeOnPlane(region, w.frame)
}

func (w *planeWorld) check(out *gridfile.Output) error { return out.CheckPlane(w.latest, w.frame) }

func (w *planeWorld) write(ctx context.Context, out *gridfile.Output) error {
	p, err := w.now()
	if err != nil {
		return err
	}
	return out.WritePlane(ctx, p, w.frame)
}

func (w *planeWorld) describe(s *Summary) error {
	p, err := w.now()
	if err != nil {
		return err
	}
	box := p.Box()
	within := frame.Round(box, w.frame)
	s.Width, s.Height, s.Topology, s.Box = within.Width, within.Height, golly.Plane, new(gridfile.Box(box))
	s.Population, s.Digest = p.Population(), frame.Digest(p, within)
	return nil
}

func (w *planeWorld) newEngine(o engineOptions) (e worldEngine, err error) {
	options := universe.Options{Workers: o.tuning.Workers, Kernel: o.tuning.Kernel, Memory: o.tuning.Memory}
	switch {
	case o.plan.Dense:
		options.Engine = universe.Dense
	case o.plan.Hashlife:
		options.Engine = universe.Hashlife
	}
	if o.statistics != nil {
		options.Recorder = o.statistics
	}
	w.origin.first = nil // no run on the plane goes back to it, and it may be large
	w.clock = o.clock
	w.universe, err = universe.New(w.latest, options)
	return w, err
}

func (w *planeWorld) Run(ctx context.Context, to int64) error {
	for {
		err := w.universe.Advance(ctx, to, time.Second)
		if w.latest.Generation != w.Generation() {
			w.latest = plane.Plane{Generation: noGeneration} // so that two copies are never held
		}
		if err != nil {
			return err
		}
		if w.clock.followGrowth(w.bytesToSave); w.Generation() == to {
			return nil
		}
	}
}

// bytesToSave counts the pattern twice, since it is copied out of the engine before it is written.
func (w *planeWorld) bytesToSave() int64 { return 2 * w.universe.PatternBytes() }

func (w *planeWorld) Close() { w.universe.Close() }

func (w *planeWorld) status() (worker.Status, string) {
	s := w.universe.Status()
	return worker.Status{Workers: s.Workers, Kernel: s.Kernel, Generation: s.Generation, Stepping: s.Stepping},
		fmt.Sprintf("%s in %s", s.Engine, humanize.IBytes(uint64(s.Bytes)))
}

// endlessStride slows Hashlife down, which would otherwise take a glider to the end of
// the coordinates at once. At this rate that takes years.
func (w *planeWorld) endlessStride(gone int64) (stride int64, reasonToIdle string) {
	const leastStride, idleStride = 1 << 10, 1 << 30
	if gone < idleStride {
		return max(gone, leastStride), ""
	}
	return idleStride, "with no --to, the run goes on until it is stopped, slowed to 10^10 generations a second; --to goes to any generation at full speed"
}
