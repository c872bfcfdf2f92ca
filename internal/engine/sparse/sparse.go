// Package sparse computes only the parts of a band that are still changing.
//
// The band is cut into tiles, and each tile into blocks of 24 by 24 cells. A step
// is four generations. If nothing within four cells of a block differs from what
// it was a step ago, the block will come out of this step as it came out of the
// last, which is as it is now. Such a block sleeps: it is neither read nor
// written, whether it is empty, still, or of period 2 or 4. A block that does
// change wakes those that the change can reach.
//
// A pass is fifteen steps. A worker takes a tile through all of them on its own
// board, with a halo as a dense tile has, and fetches a block from the grid only
// when it is first needed. If too much of a tile is awake for that to pay, the
// tile is stepped densely instead.
//
// Tiles sleep by the same argument as blocks, with a pass in place of a step. So
// a tile costs nothing at all if its period divides 60, as nearly all ash's does.
package sparse

import (
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/pool"
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Step is the generations in a step. A pass whose length is not a multiple of it
// catches oscillators in another phase, and so wakes every block with live cells.
const Step = kernel.BlockMargin

// A Stepper steps one rank's band. It is a [stepper.Stepper].
type Stepper struct {
	layout
	costs
	pool     *pool.Pool
	workers  []workspace
	counting bool

	tiles     []tile
	due       set // for the next pass: those near a change in the last
	unsettled set // includes those with blocks that are awake, or whose counts are stale
	nonEmpty  set // includes those with live cells
	unhashed  set // those whose fingerprint is out of date
	list      []int32

	pass         pass // the one under way, or the last
	fresh        bool // nothing is known of what is awake
	askedForHash bool // the fingerprint has been asked for since the last pass
	totals       totals
	cheap        bool // the last pass was too quick to be worth sharing among workers

	// The jobs are made once, since making one allocates.
	scan, hash, compareGhosts, schedule, step, commit, probe pool.Job
}

// A pass is what all tiles are asked to do.
type pass struct {
	generations int
	wanted      []int
	fresh       bool // every block near live cells counts as awake
	hashing     bool // the fingerprint is kept up to date, word by word
	liveIsAwake bool // it is not worth finding out which blocks with live cells are really awake
}

// totals are sums over the band. Workers add up changes to them.
type totals struct {
	fingerprint uint64
	populations [Step]uint64 // after each generation of a step, of the blocks as last counted
}

// Suits reports whether a grid can be stepped sparsely. All ranks get the same answer.
func Suits(grid *cells.Grid) bool { return haloOf(grid) >= 3*Step }

// New returns a stepper that can only make a [Stepper.Survey], until it has been
// given [Stepper.SetScratch] and then [Stepper.Reset]. There must be a board for
// each worker. If it is counting, passes can report populations.
func New(grid *cells.Grid, workers *pool.Pool, boards []*kernel.Board, counting bool) *Stepper {
	s := &Stepper{layout: layoutOf(grid, workers.Size()), pool: workers, counting: counting, workers: make([]workspace, len(boards))}
	for i, board := range boards {
		w := &s.workers[i]
		w.Board, w.Stepper = board, s
		w.Init(board, w.load)
		if grid.Topology() == edge.Dead {
			w.Fences = w.fencesOf
		}
	}
	s.scan, s.hash, s.compareGhosts, s.schedule = s.scanTask, s.hashTask, s.compareGhostsTask, s.scheduleTask
	s.step, s.commit, s.probe = s.stepTask, s.commitTask, s.probeTask
	return s
}

// SetScratch lends the stepper ScratchSize bytes. They are free for other uses between passes.
func (s *Stepper) SetScratch(buffer []byte) {
	s.tiles = make([]tile, s.ownTiles()+s.ghostTiles())
	for i := range s.tiles {
		if i < s.ownTiles() {
			buffer = s.tiles[i].initOwn(&s.layout, s.area(i), buffer)
		} else {
			s.tiles[i].initGhost(s.area(i))
		}
	}
	for _, each := range [...]*set{&s.due, &s.unsettled, &s.nonEmpty, &s.unhashed} {
		*each = newSet(s.ownTiles())
	}
	s.list = make([]int32, 0, s.ownTiles())
}

// LongestPass returns the most generations in a pass. The halo is a step deeper,
// so that a tile knows at the end which of its neighbours' changes reach it.
func (s *Stepper) LongestPass() int { return s.halo - Step }

func (s *Stepper) PassLength(most int64) int {
	if most < Step {
		return int(most)
	}
	return int(min(most, int64(s.LongestPass()))) / Step * Step
}

func (s *Stepper) Advance(generations int, wanted []int, populations []uint64) stepper.Report {
	short, last := generations < Step, s.pass
	s.pass = pass{generations: generations, wanted: wanted, fresh: s.fresh || short, hashing: s.askedForHash}
	// A short pass wakes all ash. Between two of them there may be no time to sort it out again.
	s.pass.liveIsAwake = short || last.generations%Step != 0 && generations < s.LongestPass()/2
	s.fresh, s.askedForHash = short, false
	s.exchange()
	if s.pass.fresh || generations != last.generations || len(wanted) > 0 {
		s.scheduleTiles()
	}
	for i, generation := range wanted {
		populations[i] += s.totals.populations[phaseOf(generation)]
	}

	s.list = s.due.drain(s.list[:0])
	const fewTiles = 9 // one, and all its neighbours
	if s.cheap && !s.pass.fresh && len(s.list) <= fewTiles {
		s.pool.Alone(len(s.list), s.step)
		s.pool.Alone(len(s.list), s.commit)
		return s.collect(s.workers[:1], populations)
	}
	s.pool.EachListed(s.list, s.ownTiles(), s.step)
	s.pool.Exchange(func() { s.pool.EachListed(s.list, s.ownTiles(), s.commit) })
	return s.collect(s.workers, populations)
}

// phaseOf returns the place in its step of a pass's generation.
func phaseOf(generation int) int { return (generation - 1) % Step }

// scheduleTiles makes all tiles due that have anything to compute. A tile may sleep
// through a pass only if that is like the last, and no one asks what happens in it.
func (s *Stepper) scheduleTiles() {
	s.list = s.unsettled.drain(s.list[:0])
	switch {
	case s.pass.fresh && s.grid.Rule().HasB0():
		for i := range s.ownTiles() {
			s.due.add(i)
		}
	case s.pass.fresh:
		s.list = s.nonEmpty.drain(s.list)
	}
	s.pool.Each(integer.CeilDiv(len(s.list), tilesInSchedule), s.schedule)
	for i := s.ownTiles(); i < len(s.tiles); i++ {
		s.makeDueNear(s.tiles[i].area)
	}
}

const tilesInSchedule = 64

func (s *Stepper) scheduleTask(_, task int) error {
	for _, i := range s.list[task*tilesInSchedule : min((task+1)*tilesInSchedule, len(s.list))] {
		t := &s.tiles[i]
		switch {
		case s.pass.fresh:
			s.due.add(int(i))
			s.makeDueNear(t.cellsIn(t.now.occupied.box))
		case t.now.unknown:
			s.makeDueNear(t.area)
		case t.counts.isStale() && len(s.pass.wanted) > 0:
			s.due.add(int(i))
			fallthrough
		default:
			s.makeDueNear(t.cellsIn(t.now.awake.box))
		}
		s.classify(int(i))
	}
	return nil
}

// makeDueNear lists for the next pass every tile whose halo holds part of an area.
func (s *Stepper) makeDueNear(area image.Rectangle) {
	if area.Empty() {
		return
	}
	s.grid.Paving().Pieces(s.near(area), func(p edge.Piece) {
		s.eachIn(p.Source(p.Area), func(i int) {
			if i < s.ownTiles() {
				s.due.add(i)
			}
		})
	})
}

// classify puts a tile in the sets that its state calls for.
func (s *Stepper) classify(i int) {
	t := &s.tiles[i]
	if t.now.unknown || !t.now.awake.box.Empty() || t.counts.isStale() {
		s.unsettled.add(i)
	}
	if !t.now.occupied.box.Empty() {
		s.nonEmpty.add(i)
	}
}

func (s *Stepper) stepTask(worker, task int) error {
	s.workers[worker].stepTile(&s.tiles[s.list[task]])
	return nil
}

func (s *Stepper) commitTask(_, task int) error {
	i := int(s.list[task])
	t := &s.tiles[i]
	if t.next.unknown {
		t.dense.Commit()
		t.next.occupied.findLive(s.grid, t.area)
	} else {
		t.writeRim(s.grid)
	}
	if t.next.unknown || !s.pass.hashing && !t.changed.Empty() {
		s.unhashed.add(i)
	}
	t.now, t.next = t.next, t.now
	s.makeDueNear(t.changed)
	s.classify(i)
	return nil
}

// collect adds up what some workers found.
func (s *Stepper) collect(workers []workspace, populations []uint64) stepper.Report {
	var sum tally
	for w := range workers {
		found := &workers[w].tally
		sum.add(found)
		for i := range populations {
			populations[i] += found.wanted[i]
		}
		found.clear(len(populations))
	}
	s.totals.add(&sum.totals)
	s.cheap = sum.cost < costOfMeeting
	return stepper.Report{
		Idle:   !sum.changed,
		Active: float64(sum.cells) / float64(int64(s.grid.Width())*int64(s.grid.Rows())),
		Cost:   max(sum.cost/stepper.Cost(len(s.workers)), sum.costliest),
	}
}

// Sync has nothing to do: a pass ends with every cell in the grid.
func (s *Stepper) Sync() {}
