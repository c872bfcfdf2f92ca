// Package dense computes every cell of a band, several generations at a pass.
//
// A worker copies a tile, with a halo as deep as the pass is long, onto its
// board. It steps the board inside its own cache while wrong cells creep in
// through the halo, and copies the tile back. So memory is read and written, and
// workers synchronise, once a pass rather than once a generation.
//
// Beyond an edge that is shifted or twisted, the halo is loaded shifted or twisted.
// Beyond a dead one, the nearest cells are killed before every generation.
package dense

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/engine/fingerprint"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Stepper steps one rank's band by a plan. It is a [stepper.Stepper].
type Stepper struct {
	grid    *cells.Grid
	pool    *pool.Pool
	workers []worker
	plan    Plan

	tiles    []*Tile // those that need no other rank's rows come first
	interior int     // how many of those there are
	holding  bool    // the last pass's rims are not yet in the grid

	// What a pass costs for each generation, and what it costs besides.
	costOfGeneration, costOfPass stepper.Cost

	// The pass under way.
	generations int
	wanted      []int

	// The jobs are made once, since making one allocates.
	stepInterior, stepBorder, commit, scan pool.Job
}

type worker struct {
	Workspace
	populations []uint64
	fingerprint uint64
	_           [128]byte // keeps the next worker off these cache lines
}

// New returns a stepper, which needs [Stepper.SetScratch] before its first pass.
// There must be a board for each worker.
func New(grid *cells.Grid, workers *pool.Pool, boards []*kernel.Board, plan Plan) *Stepper {
	s := &Stepper{grid: grid, pool: workers, plan: plan, workers: make([]worker, workers.Size())}
	for i, board := range boards {
		s.workers[i].Board = board
	}
	s.cutIntoTiles()
	s.stepInterior = func(worker, i int) error {
		s.step(worker, s.tiles[i])
		if worker == 0 {
			grid.Comm().Poll()
		}
		return nil
	}
	s.stepBorder = func(worker, i int) error {
		s.step(worker, s.tiles[s.interior+i])
		return nil
	}
	s.commit = func(_, i int) error {
		s.tiles[i].Commit()
		return nil
	}
	s.scan = func(worker, i int) error {
		s.workers[worker].fingerprint += fingerprint.Of(grid, s.tiles[i].area())
		return nil
	}
	return s
}

func (s *Stepper) cutIntoTiles() {
	width, rows, plan := s.grid.Width(), s.grid.Rows(), s.plan
	var border []*Tile
	for top := 0; top < rows; top += min(plan.TileHeight, rows-top) {
		for left := 0; left < width; left += min(64*plan.TileWords, width-left) {
			area := image.Rect(left, top, left+min(64*plan.TileWords, width-left), top+min(plan.TileHeight, rows-top))
			t := NewTile(s.grid, area, plan.Halo)
			t.fields = plan.Fields
			if s.grid.Ghosts() > 0 && (top < plan.Halo || area.Max.Y > rows-plan.Halo) {
				border = append(border, t)
			} else {
				s.tiles = append(s.tiles, t)
			}
			fixed := Cost(s.grid, area, plan.Halo, 0)
			s.costOfPass += fixed
			s.costOfGeneration += Cost(s.grid, area, plan.Halo, 1) - fixed
		}
	}
	s.interior, s.tiles = len(s.tiles), append(s.tiles, border...)
}

// ScratchSize returns the bytes that wait for the end of each pass.
func (s *Stepper) ScratchSize() (size int) {
	for _, t := range s.tiles {
		size += t.ScratchSize()
	}
	return size
}

// SetScratch lends the stepper ScratchSize bytes. After Sync they are free for other uses.
func (s *Stepper) SetScratch(buffer []byte) {
	for _, t := range s.tiles {
		t.SetScratch(buffer)
		buffer = buffer[t.ScratchSize():]
	}
}

// Cost estimates the time that a pass takes.
func (s *Stepper) Cost(generations int) stepper.Cost {
	return (s.costOfPass + s.costOfGeneration*stepper.Cost(generations)) / stepper.Cost(len(s.workers))
}

func (s *Stepper) PassLength(most int64) int { return int(min(most, int64(s.plan.Halo))) }

func (s *Stepper) Advance(generations int, wanted []int, populations []uint64) stepper.Report {
	s.Sync()
	s.generations, s.wanted = generations, wanted
	if len(wanted) > 0 && s.workers[0].populations == nil {
		for i := range s.workers {
			s.workers[i].populations = make([]uint64, s.plan.Halo+16) // the excess keeps workers off each other's cache lines
		}
	}

	ranks := s.grid.Comm()
	if ranks.Size() > 1 {
		ranks.Post(s.grid.Halos(generations))
	}
	s.pool.Each(s.interior, s.stepInterior)
	if ranks.Size() > 1 {
		s.pool.Exchange(ranks.Wait)
		s.pool.Each(len(s.tiles)-s.interior, s.stepBorder)
	}
	s.holding = len(s.tiles) > 1 || ranks.Size() > 1

	for w := 0; len(wanted) > 0 && w < len(s.workers); w++ {
		for i, population := range s.workers[w].populations[:len(wanted)] {
			populations[i] += population
		}
		clear(s.workers[w].populations[:len(wanted)])
	}
	return stepper.Report{Active: 1, Cost: s.Cost(generations)}
}

func (s *Stepper) step(worker int, t *Tile) {
	w := &s.workers[worker]
	t.Step(&w.Workspace, s.generations, s.wanted, w.populations)
}

// Sync writes the tiles' rims.
func (s *Stepper) Sync() {
	if s.holding {
		s.holding = false
		s.pool.Exchange(func() { s.pool.Each(len(s.tiles), s.commit) })
	}
}

// Fingerprint reads the whole band.
func (s *Stepper) Fingerprint() (sum uint64) {
	s.Sync()
	s.pool.Each(len(s.tiles), s.scan)
	for i := range s.workers {
		sum += s.workers[i].fingerprint
		s.workers[i].fingerprint = 0
	}
	return sum
}

// Reset has nothing to forget.
func (s *Stepper) Reset() {}
