package sparse

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	// batchSize is the blocks in a task. Their windows take 12 KiB.
	batchSize    = 4 * kernel.Layers
	heldPerBlock = len(flips{})
)

// A workspace is what one worker needs to step a batch.
type workspace struct {
	board  *kernel.Board
	blocks [batchSize]block
	phases [batchSize][Period]uint16
	totals totals
	worked bool
	_      [128]byte // keeps the next worker off these cache lines
}

// before and after return the windows of a batch's i-th block.

func (w *workspace) before(i int) window {
	return windowAt(w.board.Given(i%kernel.Layers), i/kernel.Layers)
}
func (w *workspace) after(i int) window {
	return windowAt(w.board.Peeked(i%kernel.Layers), i/kernel.Layers)
}

// moved reports whether the i-th block has changed.
func (w *workspace) moved(i int) bool {
	return compare(w.blocks[i], w.before(i), w.after(i), new(flips)).rows != 0
}

func (s *Stepper) tasks() int { return (len(s.awake) + batchSize - 1) / batchSize }

func (s *Stepper) batch(task int) []int32 {
	return s.awake[task*batchSize : min((task+1)*batchSize, len(s.awake))]
}

// advance steps some blocks on a worker's board.
func (g geometry) advance(w *workspace, numbers []int32, generations int, counting bool) {
	board := w.board
	board.Shape(8, (len(numbers)+kernel.Layers-1)/kernel.Layers*kernel.Layers*windowHeight)
	for i, number := range numbers {
		w.blocks[i] = g.block(number)
		g.gather(w.blocks[i], w.before(i))
	}
	board.LoadLayers()
	for generation := range generations {
		board.StepLayers()
		if counting || generation == generations-1 {
			board.Peek()
		}
		for i := 0; counting && i < len(numbers); i++ {
			w.phases[i][generation] = uint16(w.after(i).population(w.blocks[i]))
		}
	}
}

// advanceBatch steps a task's blocks, and records their populations.
func (s *Stepper) advanceBatch(worker, task int) (*workspace, []int32) {
	w, numbers := &s.workers[worker], s.batch(task)
	w.worked = true
	s.advance(w, numbers, s.generations, s.counting)
	if !s.counting {
		return w, numbers
	}
	for i, number := range numbers {
		phases := &s.phases[number]
		for generation, population := range w.phases[i][:s.generations] {
			w.totals[totalPopulation+generation] += uint64(population) - uint64(phases[generation])
			phases[generation] = population
		}
		if *phases != [Period]uint16{} {
			s.occupied.add(int(number))
		}
	}
	return w, numbers
}

// tryTask wakes just the blocks that the next pass will change.
func (s *Stepper) tryTask(worker, task int) {
	w, numbers := s.advanceBatch(worker, task)
	for i, number := range numbers {
		if w.moved(i) {
			s.woken.add(int(number))
		}
	}
}

// stepTask holds back the cells that flip, since other windows overlap them.
func (s *Stepper) stepTask(worker, task int) {
	w, numbers := s.advanceBatch(worker, task)
	for i := range numbers {
		slot := task*batchSize + i
		s.changes[slot] = compare(w.blocks[i], w.before(i), w.after(i), (*flips)(s.held[slot*heldPerBlock:]))
	}
}

// commitTask flips the cells, and wakes the blocks that will feel it.
func (s *Stepper) commitTask(worker, task int) {
	w := &s.workers[worker]
	w.worked = true
	s.prefetchChanges(w, task)
	for i, number := range s.batch(task) {
		slot := task*batchSize + i
		c := s.changes[slot]
		if c.rows == 0 {
			continue
		}
		b := s.block(number)
		w.totals[totalFingerprint] += s.apply(b, c.rows, (*flips)(s.held[slot*heldPerBlock:]))
		w.totals[totalChanged]++
		s.occupied.add(int(number))
		left := b.column * blockWidth
		s.addNear(s.woken,
			left+bits.TrailingZeros64(c.columns), left+bits.Len64(c.columns)-1,
			b.top+bits.TrailingZeros64(c.rows), b.top+bits.Len64(c.rows)-1)
	}
}

// apply flips cells in some rows of a block, and returns the change in the fingerprint.
func (s *Stepper) apply(b block, rows uint64, marks *flips) (difference uint64) {
	left, stride := b.column*blockBytes, s.grid.Stride()
	lines, size := s.grid.Lines(b.top, b.top+b.height)[left:], min(blockBytes, s.grid.LineSize()-left)
	blockKey := s.columnKeys[b.column] ^ s.topKey(b.top)
	for ; rows != 0; rows &= rows - 1 {
		y := bits.TrailingZeros64(rows)
		row, key := binary.LittleEndian.Uint64(marks[8*y:8*y+8]), blockKey^rowKeys[y]
		before := flip(lines[y*stride:y*stride+size], row)
		difference += term(before^row, key) - term(before, key)
	}
	return difference
}

// prefetchChanges overlaps the cache misses of a commit. On a large torus the
// rows have left the cache again since they were gathered.
func (s *Stepper) prefetchChanges(w *workspace, task int) {
	for i, number := range s.batch(task) {
		if rows := s.changes[task*batchSize+i].rows; rows != 0 {
			b, first := s.block(number), bits.TrailingZeros64(rows)
			lines := s.grid.Lines(b.top+first, b.top+b.height)
			w.board.Prefetch(kernel.Run{Bytes: lines[b.column*blockBytes:], Stride: s.grid.Stride(), Rows: bits.Len64(rows) - first})
		}
	}
}
