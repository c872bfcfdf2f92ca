package job

import (
	"context"
	"image"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/worker"
)

// A world is what a job steps and saves: a [torusWorld], a [planeWorld], or the
// [standIn], which is a torus that acts as the plane. Its methods are collective.
type world interface {
	rundir.State

	// loadOrigin goes back to the run's first generation.
	loadOrigin() error
	population() plane.Count
	// area is what a density is a share of.
	area() float64
	// bytes is the size of this rank's cells.
	bytes() int64

	newEngine(engineOptions) (worldEngine, error)
	newComparer() (comparer, error)

	// cells returns the whole of the present generation, on a single rank.
	cells() (gridfile.Grid, error)
	// place returns the cells that a --region names, which if it is empty are all.
	place(region image.Rectangle) (plane.Rect, error)

	check(*gridfile.Output) error
	write(context.Context, *gridfile.Output) error
	// describe fills in what a summary says of the cells.
	describe(*Summary) error
}

// A worldEngine steps one world.
type worldEngine interface {
	// Run leaves the world at a whole generation, even if the context ends.
	Run(ctx context.Context, to int64) error
	Close()

	// status may be called from any goroutine. Its detail is for the progress line.
	status() (status worker.Status, detail string)
	// endlessStride tells a run with no target how many generations to step at once, after
	// those that it has gone. Given a reason to idle, the run must pause after each stride,
	// or it would soon reach the last generation there is.
	endlessStride(gone int64) (stride int64, reasonToIdle string)
}

type engineOptions struct {
	tuning     worker.Options
	plan       rundir.Plan
	statistics *statistics // nil unless the engine is to take the populations
	archive    archive
	clock      *clock
	notef      rundir.Notef
}
