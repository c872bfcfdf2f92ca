package sparse

import (
	"image"
	"math/rand/v2"
	"unsafe"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/engine/dense"
	"github.com/lifebatch/lifebatch/internal/engine/stepper"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// costOfMeeting is about what it takes to share a pass among workers.
const costOfMeeting = 5e6

// costs are measured, in the units of [stepper.Cost]. Where they are wrong the
// choice is between two ways that cost much the same.
type costs struct {
	generation stepper.Cost // of a block that is awake
	onAndOff   stepper.Cost // of bringing it and its neighbours to the board, and back
	scanOfCell stepper.Cost
	sample     stepper.Cost // of a tile
	lanes      int
}

func costsOf(board *kernel.Board) costs {
	// Scalar work weighs more beside wider vectors, and less beside a slower rule.
	lanes := board.Lanes()
	scalar := stepper.Cost(lanes*lanes+8*lanes) / 128 / stepper.Cost(board.Slowdown())
	return costs{
		generation: side * side * (2.2 + 0.3*scalar), onAndOff: side * side * 20 * scalar,
		scanOfCell: 7 * scalar, sample: 1.3e6 * scalar, lanes: lanes,
	}
}

// costOfPass estimates a tile's pass, with so many blocks awake in each step.
func (c *costs) costOfPass(blocks, generations int) stepper.Cost {
	if blocks == 0 {
		return c.onAndOff
	}
	return stepper.Cost((blocks+c.lanes)*generations)*c.generation + stepper.Cost(blocks+2)*c.onAndOff
}

// costOfDense estimates a tile's dense pass, and the scan and the sample that must follow it.
func (s *Stepper) costOfDense(area image.Rectangle, generations int) stepper.Cost {
	return dense.Cost(s.grid, area, s.halo, generations) + stepper.Cost(area.Dx()*area.Dy())*s.scanOfCell + s.sample
}

// sampleAwake steps a few of the tile's blocks, and estimates how many of all are
// awake, halo included. If asked to, it takes every block with live cells as awake.
func (w *workspace) sampleAwake(ifLive bool) int {
	const runs, runLength = 8, 4 // blocks side by side share what is loaded
	w.begin(w.area)
	var random rand.PCG
	random.Seed(uint64(w.grid.Generation()), uint64(w.area.Min.X)<<32+uint64(w.area.Min.Y))
	columns, rows := integer.CeilDiv(w.area.Dx(), side), integer.CeilDiv(w.area.Dy(), side)
	for run := range runs {
		x := int(random.Uint64() % uint64(max(columns-runLength, 0)+1))
		y := (run*rows + int(random.Uint64()%uint64(rows))) / runs
		w.Awake.AddRow(ring+y, (1<<runLength-1)<<(ring+x))
	}
	sampled, hits := w.stepBlocks(w.own, Step, nil), 0
	for _, place := range sampled {
		if before := w.Board.Block(0, place); *before != *w.Board.Block(1, place) || ifLive && !before.IsEmpty() {
			hits++
		}
	}
	// Blocks that change keep a third as many again awake.
	return w.within(w.halo/2).Size() * min(len(sampled), hits*4/3) / len(sampled)
}

const mostSurveyed = 16

// SurveyCost estimates the time that a Survey takes.
func (s *Stepper) SurveyCost() stepper.Cost {
	return stepper.Cost(integer.CeilDiv(min(s.ownTiles(), mostSurveyed), len(s.workers))) * 1.5e6
}

// Survey samples the grid, and estimates what a pass of some length would cost.
// A brief run does not repay sorting ash from what moves, so for that only
// emptiness counts. It needs no other rank, and takes their rows as last seen.
func (s *Stepper) Survey(generations int, brief bool) stepper.Cost {
	last := s.pass
	s.costs, s.pass = costsOf(s.workers[0].Board), pass{generations: generations, liveIsAwake: brief}
	surveyed := min(s.ownTiles(), mostSurveyed)
	s.pool.Each(surveyed, s.probe)
	s.pass = last
	var sum tally
	for w := range s.workers {
		sum.add(&s.workers[w].tally)
		s.workers[w].tally.clear(0)
	}
	return max(sum.cost*stepper.Cost(s.ownTiles())/stepper.Cost(surveyed*len(s.workers)), sum.costliest)
}

// probeTask samples a tile from each of as many stretches of the band as there are tasks.
func (s *Stepper) probeTask(worker, task int) error {
	var random rand.PCG
	random.Seed(uint64(s.grid.Generation()), uint64(task))
	tiles, w := uint64(s.ownTiles()), &s.workers[worker]
	w.area = s.area(int((uint64(task)*tiles + random.Uint64()%tiles) / min(tiles, mostSurveyed)))
	sparsely := s.costOfPass(w.sampleAwake(s.pass.liveIsAwake), s.pass.generations)
	w.tally.charge(0, min(sparsely, s.costOfDense(w.area, s.pass.generations)))
	return nil
}

// Footprint returns the most bytes that the stepper keeps beside the grid and its scratch.
func (s *Stepper) Footprint() int64 {
	const fixed, setsOfTile = int64(unsafe.Sizeof(tile{})) + 400, 5 // the excess is for the dense tile
	area := s.area(0)
	blockRows, blockColumns := int64(area.Dy()/side+2), int64(area.Dx()/side+4)
	size := fixed + 8*setsOfTile*blockRows
	if s.counting {
		size += 2 * Step * blockRows * blockColumns
	}
	return size * int64(s.ownTiles())
}

// LeastCost estimates a generation in which only a glider or two are awake.
func LeastCost(board *kernel.Board) stepper.Cost {
	const blocks, generations = 8, 60
	c := costsOf(board)
	return c.costOfPass(blocks, generations) / generations
}
