package cycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
)

// A rewinder can put the torus back to earlier generations. A repeat shows only
// after the fact, so finding its first generation means going over it again.
type rewinder struct {
	engine  *engine.Engine
	start   int64
	origin  *checkpoint.Checkpoint // of start; nil if the archive is to load that
	archive Archive

	milestones []*checkpoint.Checkpoint // later ones, in order, that shorten the way
}

func newRewinder(ctx context.Context, e *engine.Engine, archive Archive) (r *rewinder, err error) {
	r = &rewinder{engine: e, start: e.Grid().Generation(), archive: archive}
	if comm.Any(e.Grid().Comm(), archive == nil || e.CopiesCheaply()) {
		r.origin, err = e.Checkpoint(ctx)
	}
	return r, err
}

// mark follows a pass, and now and then keeps a checkpoint: the last few for a
// small torus, and for a large one just the first that is mostly ash, and so
// compresses well.
func (r *rewinder) mark(ctx context.Context) {
	const leastApart, mostlyAsh = 256, 0.05
	e, last := r.engine, r.start
	if len(r.milestones) > 0 {
		last = r.milestones[len(r.milestones)-1].Generation
	}
	if e.Grid().Generation()-last < max(leastApart, (last-r.start)/16) {
		return
	}
	if e.CopiesCheaply() || e.Active() < mostlyAsh && len(r.milestones) == 0 {
		r.keep(ctx)
	}
}

// keep sets a milestone here, if it can.
func (r *rewinder) keep(ctx context.Context) {
	const mostMilestones = 6
	if len(r.milestones) == mostMilestones {
		r.milestones = slices.Delete(r.milestones, 0, 1)
	}
	if milestone, err := r.engine.Checkpoint(ctx); err == nil {
		r.milestones = append(r.milestones, milestone)
	}
}

// approach puts the torus at the latest known generation that is not after the
// given one. It forgets the milestones after that, and for a large torus all of
// them, to make room: the caller will set a nearer one.
func (r *rewinder) approach(generation int64) error {
	r.milestones = slices.DeleteFunc(r.milestones, func(m *checkpoint.Checkpoint) bool { return m.Generation > generation })
	nearest := r.origin
	if len(r.milestones) > 0 {
		nearest = r.milestones[len(r.milestones)-1]
	}
	if !r.engine.CopiesCheaply() {
		r.milestones = nil
	}
	if nearest == nil {
		return load(r.engine, r.archive, r.start)
	}
	r.engine.Restore(nearest)
	return nil
}

// load puts a generation of the archive in the engine's grid.
func load(e *engine.Engine, archive Archive, generation int64) error {
	e.Sync()
	err := archive.Load(generation)
	if got := e.Grid().Generation(); err == nil && got != generation {
		err = fmt.Errorf("%w: Rewind left the grid at generation %d, not %d", engine.ErrOption, got, generation)
	}
	e.Reset()
	return comm.FirstError(e.Grid().Comm(), err, engine.ErrOption, context.Canceled)
}
