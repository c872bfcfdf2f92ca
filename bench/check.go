package bench

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine/cycle"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

// This file refuses, before anything is timed, what cannot be measured.

func (s *session) checkOptions() error {
	switch {
	case slices.Min(s.Workers) < 1:
		return fmt.Errorf("%w: a worker count must be at least 1", worker.ErrOption)
	case s.Repeats < 0 || s.Duration < 0 || s.Generations < 0:
		return fmt.Errorf("%w: repeats, duration and generations cannot be negative", worker.ErrOption)
	case slices.ContainsFunc(s.Tiles, func(t Size) bool { return t != Size{} && min(t.Width, t.Height) < 1 }):
		return fmt.Errorf("%w: a tile's sides must be at least 1", worker.ErrOption)
	case len(s.Baselines) > 0 && s.ranks.Size() > 1:
		return fmt.Errorf("%w: baselines run on one core; measure them without MPI", worker.ErrOption)
	}
	for _, size := range s.Sizes {
		if err := comm.FirstError(s.ranks, cells.CheckSize(size.Width, size.Height, s.ranks.Size()), tile.ErrSize); err != nil {
			return err
		}
		if s.Weak && slices.Max(s.Workers) > math.MaxInt32/size.Height/s.ranks.Size() {
			return fmt.Errorf("%w: %d rows for each of %d workers are too many", tile.ErrSize, size.Height, slices.Max(s.Workers))
		}
	}
	return nil
}

// checkCase finds what would otherwise end the session halfway through.
func (s *session) checkCase(c *timedCase) error {
	if err := s.topology.Check(c.size.Width, c.height(), s.ranks.Size()); err != nil {
		return fmt.Errorf("%w: %w", worker.ErrOption, err)
	}
	switch c.baseline {
	case "", Portable:
	case Naive:
		return nil
	case Golly:
		return checkGolly(s.rule)
	default:
		return fmt.Errorf("%w: unknown baseline %.40q; use %s, %s or %s", worker.ErrOption, c.baseline, Naive, Portable, Golly)
	}
	if c.copies > 1 {
		need := cells.FootprintWith(c.size.Width, c.height()/s.ranks.Size(), s.topology)
		if s.topology == edge.Plain { // the soup is held beside the torus that it is copied to
			need += cells.Footprint(c.size.Width, c.size.Height)
		}
		if comm.Any(s.ranks, need > memory.Limit()) {
			return fmt.Errorf("%w %dx%d for each of %d workers: it does not fit in memory; choose a smaller size",
				tile.ErrSize, c.size.Width, c.size.Height, c.engine.Workers)
		}
	}
	if err := s.checkTile(c); err != nil {
		return err
	}
	// The pool's options are good or bad whatever the size, so the least will do.
	grid, err := cells.New(1, s.ranks.Size(), s.ranks)
	if err != nil {
		return err
	}
	pool, err := cycle.New(grid, cycle.Options{Engine: c.engine})
	if err == nil {
		pool.Close()
	}
	return err
}

// checkTile refuses tiles so small that they would not fit in memory. Each has its
// records and buffers, and may hold back all its cells until the end of a pass.
func (s *session) checkTile(c *timedCase) error {
	const narrowest, bytesEach = 256, 1024
	shape, rows := c.engine.Tile, c.height()/s.ranks.Size()+1
	if shape == (image.Point{}) {
		return nil
	}
	tiles := int64(c.size.Width/max(shape.X, narrowest)+1) * int64(rows/shape.Y+1)
	if comm.Any(s.ranks, tiles > (memory.Limit()-2*cells.Footprint(c.size.Width, rows))/bytesEach) {
		return fmt.Errorf("%w: %dx%d in tiles of %dx%d does not fit in memory; choose larger tiles or a smaller size",
			worker.ErrOption, c.size.Width, c.height(), shape.X, shape.Y)
	}
	return nil
}
