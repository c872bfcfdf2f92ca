package worker

import (
	"context"
	"fmt"
	"slices"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
	"github.com/lifebatch/lifebatch/tile"
)

// A past can put the torus back to earlier generations. A repeat shows only
// after the fact, so finding its first generation means going over it again.
type past struct {
	engine *engine
	start  int64
	origin *checkpoint.Checkpoint // of start; nil if rewind does that
	rewind func(*tile.Torus) error

	milestones []*checkpoint.Checkpoint // later ones, in order, that shorten the way
}

func newPast(ctx context.Context, e *engine, rewind func(*tile.Torus) error) (*past, error) {
	p := &past{engine: e, start: e.grid.Generation(), rewind: rewind}
	if !e.agreeOn(rewind == nil || e.store.Cheap()) {
		return p, nil
	}
	var err error
	p.origin, err = e.store.Take(ctx)
	return p, err
}

// mark follows a pass, and now and then sets a milestone: the last few for a
// small torus, and for a large one just the first that is mostly ash, and so
// compresses well.
func (p *past) mark(ctx context.Context) {
	const mostMilestones, leastApart = 6, 256
	e, last := p.engine, p.start
	if len(p.milestones) > 0 {
		last = p.milestones[len(p.milestones)-1].Generation
	}
	if e.grid.Generation()-last < max(leastApart, (last-p.start)/16) {
		return
	}
	if e.store.Cheap() || e.skipping && len(p.milestones) == 0 {
		if len(p.milestones) == mostMilestones {
			p.milestones = slices.Delete(p.milestones, 0, 1)
		}
		p.keep(ctx)
	}
}

// keep sets a milestone here, if it can.
func (p *past) keep(ctx context.Context) {
	if milestone, err := p.engine.store.Take(ctx); err == nil {
		p.milestones = append(p.milestones, milestone)
	}
}

// approach puts the torus at the latest known generation that is not after the
// given one, and forgets all milestones: the caller will set a nearer one.
func (p *past) approach(generation int64) error {
	nearest := p.origin
	for _, milestone := range p.milestones {
		if milestone.Generation <= generation {
			nearest = milestone
		}
	}
	p.milestones = nil
	if nearest != nil {
		p.engine.restore(nearest)
		return nil
	}
	grid := p.engine.grid
	err := p.rewind((*tile.Torus)(grid))
	if err == nil && grid.Generation() != p.start {
		err = fmt.Errorf("%w: Rewind left the torus at generation %d, not %d", ErrOption, grid.Generation(), p.start)
	}
	p.engine.claim()
	p.engine.reset()
	return comm.FirstError(grid.Comm(), err, ErrOption, context.Canceled)
}
