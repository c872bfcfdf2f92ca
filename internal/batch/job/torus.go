package job

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/snapfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// A torusWorld is a grid with edges of any kind.
type torusWorld struct {
	origin *origin
	torus  *tile.Torus
}

func (w torusWorld) grid() *cells.Grid { return (*cells.Grid)(w.torus) }

func (w torusWorld) Generation() int64       { return w.torus.Generation() }
func (w torusWorld) population() plane.Count { return plane.CountOf(w.torus.Population()) }
func (w torusWorld) area() float64           { return float64(w.torus.Width()) * float64(w.torus.Height()) }
func (w torusWorld) bytes() int64            { return int64(w.grid().Rows()) * int64(w.grid().Stride()) }
func (w torusWorld) loadOrigin() error       { return w.origin.fill(w.torus) }

func (w torusWorld) Save(fsys vfs.FS, path string, run uint64) error {
	return snapfile.SaveForRun(fsys, path, w.torus, run)
}

func (w torusWorld) Restore(fsys vfs.FS, path string) error {
	return snapfile.Restore(fsys, path, w.torus)
}

func (w torusWorld) cells() (gridfile.Grid, error) { return gridfile.Grid{Torus: w.torus}, nil }

func (w torusWorld) place(region image.Rectangle) (plane.Rect, error) {
	whole := image.Rect(0, 0, w.torus.Width(), w.torus.Height())
	region = cmp.Or(region, whole)
	err := w.grid().Topology().CheckRegion(whole.Max, "the region", region)
	return frame.FromImage(region.Add(region.Min.Mod(whole).Sub(region.Min))), exit.Input(err)
}

func (w torusWorld) check(out *gridfile.Output) error { return out.Check(w.torus) }

func (w torusWorld) write(ctx context.Context, out *gridfile.Output) error {
	return out.Write(ctx, w.torus)
}

func (w torusWorld) describe(s *Summary) error {
	t := w.torus
	s.Width, s.Height, s.Topology = int64(t.Width()), int64(t.Height()), t.Edges()
	s.Population, s.Digest = w.population(), t.Digest()
	s.Values = w.grid().Chance().Values()
	if w.origin.IsPlaneAt(t.Generation()) {
		s.Topology = golly.Plane
	}
	return nil
}

func (w torusWorld) newEngine(o engineOptions) (worldEngine, error) {
	every := o.plan.SnapshotEvery
	options := cycle.Options{
		Engine: engine.Options{
			Workers: o.tuning.Workers, Kernel: o.tuning.Kernel, Halo: o.tuning.Halo,
			Dense: o.plan.Dense, Hashlife: o.plan.Hashlife, Memory: o.tuning.Memory,
		},
		UntilStable:  o.plan.UntilStable,
		NeedsRepeats: o.plan.Endless() || every > 0 && (o.plan.Target()-w.Generation())/every > fewSnapshots,
		Archive:      o.archive,
		NoRoom: func() {
			o.notef("warning: the grid seems to repeat, but there is no memory for the copy that would prove it, so the run steps on; with more memory it would jump to the end")
		},
	}
	if o.statistics != nil {
		options.Recorder = torusRecorder{o.statistics}
	}
	runner, err := cycle.New(w.grid(), options)
	if err != nil {
		return nil, err
	}
	return torusEngine{runner, w.torus, o.plan.Dense}, nil
}

type torusRecorder struct{ *statistics }

func (c torusRecorder) Record(generation, population int64) error {
	return c.statistics.Record(generation, plane.CountOf(population))
}

type torusEngine struct {
	*cycle.Runner
	torus *tile.Torus
	dense bool
}

func (e torusEngine) status() (status worker.Status, detail string) {
	if status = worker.Status(e.Status()); !e.dense {
		detail = fmt.Sprintf("%.3g%% active", 100*status.Active)
	}
	return status, detail
}

// endlessStride keeps a torus that repeats from jumping to the last generation there is.
func (e torusEngine) endlessStride(gone int64) (stride int64, reasonToIdle string) {
	const idleStride = 1000
	switch {
	case e.dense:
		return math.MaxInt64, ""
	case e.Status().Repeats:
		return idleStride, "the grid now repeats, so the run idles until it is stopped; --to jumps to any generation, and --until-stable finds the period"
	}
	// Pauses at doubling distances cost next to nothing, and bound the first jump.
	return max(gone, idleStride), ""
}
