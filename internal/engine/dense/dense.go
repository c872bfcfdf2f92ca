// Package dense computes every cell of a band, several generations at a pass.
//
// A worker copies a tile, with a halo as deep as the pass is long, onto its
// board. It steps the board inside its own cache while garbage eats the halo,
// and copies the tile back. So memory is read and written, and workers meet,
// once a pass rather than once a generation.
package dense

import (
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Stepper steps one rank's band by a plan.
type Stepper struct {
	grid   *cells.Grid
	pool   *pool.Pool
	boards []*kernel.Board
	seams  [][]byte // each worker's room for cells that wrap around the torus
	plan   Plan

	tiles    []*tile // those that need no other rank's rows come first
	interior int     // how many of those there are
	heldSize int

	// The pass under way.
	generations int
	wanted      []int
	counts      [][]uint64 // for each worker, and each wanted generation

	// The jobs are made once, since making one allocates.
	stepInterior, stepBorder, commit pool.Job
}

// New returns a stepper, which needs [Stepper.SetScratch] before its first pass.
// There must be a board for each worker.
func New(grid *cells.Grid, c *pool.Pool, boards []*kernel.Board, p Problem, plan Plan) *Stepper {
	s := &Stepper{grid: grid, pool: c, boards: boards, plan: plan, counts: make([][]uint64, len(boards))}
	s.seams = make([][]byte, len(boards))
	for worker := range s.seams {
		size := 8*plan.TileWords + 16
		if !p.wrapsRows(plan) {
			size = max(size, seamSize*p.boardRows(plan, plan.TileHeight))
		}
		s.seams[worker] = make([]byte, size)
	}
	var border []*tile
	columns, rows := p.shape(plan)
	for i := range columns * rows {
		t := newTile(grid, p, plan, i%columns, i/columns)
		for _, strip := range t.strips {
			s.heldSize += strip.heldSize()
		}
		if p.Ghosts > 0 && (t.top < plan.Halo || t.top+t.height+plan.Halo > p.Rows) {
			border = append(border, t)
		} else {
			s.tiles = append(s.tiles, t)
		}
	}
	s.interior, s.tiles = len(s.tiles), append(s.tiles, border...)
	s.stepInterior = func(worker, i int) {
		s.step(worker, s.tiles[i])
		if worker == 0 {
			grid.Comm().Poll()
		}
	}
	s.stepBorder = func(worker, i int) { s.step(worker, s.tiles[s.interior+i]) }
	s.commit = func(_, i int) { s.tiles[i].commit() }
	return s
}

// ScratchSize returns the bytes that wait for the end of each pass.
func (s *Stepper) ScratchSize() int { return s.heldSize }

// SetScratch lends the stepper ScratchSize bytes. They are free for other uses between passes.
func (s *Stepper) SetScratch(buffer []byte) {
	for _, t := range s.tiles {
		for i := range t.strips {
			strip := &t.strips[i]
			strip.held, buffer = buffer[:strip.heldSize()], buffer[strip.heldSize():]
		}
	}
}

// Pass advances the band by at most the plan's halo. For each entry of wanted,
// which lists generations of the pass from 1 up, it sets that entry of
// populations to the whole torus's. It is collective.
func (s *Stepper) Pass(generations int, wanted []int, populations []uint64) {
	s.generations, s.wanted = generations, wanted
	if len(wanted) > 0 && s.counts[0] == nil {
		for worker := range s.counts {
			s.counts[worker] = make([]uint64, s.plan.Halo+16) // the excess keeps workers off each other's cache lines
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
	if len(s.tiles) > 1 || ranks.Size() > 1 {
		s.pool.Exchange(func() { s.pool.Each(len(s.tiles), s.commit) })
	}

	if len(wanted) == 0 {
		return
	}
	clear(populations)
	for _, counts := range s.counts {
		for i := range wanted {
			populations[i] += counts[i]
			counts[i] = 0
		}
	}
	ranks.Sum(populations)
}

func (s *Stepper) step(worker int, t *tile) {
	board, counted := s.boards[worker], 0
	if s.generations == 1 && len(s.wanted) == 0 && t.size >= leastOnceSize && board.StepsLines() {
		t.stepOnce(board, s.seams[worker])
		return
	}
	board.Shape(t.rowSize, t.boardRows)
	t.load(board, s.seams[worker])
	for generation := 1; generation <= s.generations; generation++ {
		if t.wrapsRows {
			board.FillSides(s.grid.Boundary())
		}
		board.Step()
		if counted < len(s.wanted) && s.wanted[counted] == generation {
			s.counts[worker][counted] += uint64(board.Count(t.region))
			counted++
		}
	}
	t.store(board)
}
