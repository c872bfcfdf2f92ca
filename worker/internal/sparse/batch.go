package sparse

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

const (
	// batchSize is the blocks in a task. Their windows take 12 KiB.
	batchSize    = 4 * kernel.Layers
	heldPerBlock = 8 * blockHeight
)

// A workspace is what one worker needs to step a batch.
type workspace struct {
	board         *kernel.Board
	blocks        [batchSize]block
	before, after [batchSize]patch
	phases        [batchSize][Period]uint16
	totals        totals
	worked        bool
	_             [128]byte // keeps the next worker off these cache lines
}

// A change is the rows and columns of a block in which a pass flips cells.
type change struct{ rows, columns uint64 }

func (s *Stepper) tasks() int { return (len(s.awake) + batchSize - 1) / batchSize }

func (s *Stepper) batch(task int) []int32 {
	return s.awake[task*batchSize : min((task+1)*batchSize, len(s.awake))]
}

// advance steps some blocks on a worker's board, and leaves their cells in
// w.before and w.after.
func (g geometry) advance(w *workspace, numbers []int32, generations int, counting bool) {
	board := w.board
	board.Shape(8, (len(numbers)+kernel.Layers-1)/kernel.Layers*kernel.Layers*windowHeight)
	for i, number := range numbers {
		w.blocks[i] = g.block(number)
		window := windowAt(board.Layer(i%kernel.Layers), i/kernel.Layers)
		g.gather(w.blocks[i], window)
		window.read(w.blocks[i], &w.before[i])
	}
	board.LoadLayers()
	for generation := range generations {
		board.StepLayers()
		if !counting && generation < generations-1 {
			continue
		}
		board.Peek()
		for i := range numbers {
			windowAt(board.Peeked(i%kernel.Layers), i/kernel.Layers).read(w.blocks[i], &w.after[i])
			if counting {
				w.phases[i][generation] = w.after[i].population()
			}
		}
	}
}

func (p *patch) population() uint16 {
	count := 0
	for _, row := range p {
		count += bits.OnesCount64(row)
	}
	return uint16(count)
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
		if w.before[i] != w.after[i] {
			s.woken.add(int(number))
		}
	}
}

// stepTask holds back the cells that flip, since other windows overlap them.
func (s *Stepper) stepTask(worker, task int) {
	w, numbers := s.advanceBatch(worker, task)
	for i := range numbers {
		slot := task*batchSize + i
		before, after := &w.before[i], &w.after[i]
		if *before == *after {
			s.changes[slot] = change{}
			continue
		}
		held := (*[heldPerBlock]byte)(s.held[slot*heldPerBlock:])
		var c change
		for y := blockHeight - 1; y >= 0; y-- {
			flips := before[y] ^ after[y]
			binary.LittleEndian.PutUint64(held[8*y:8*y+8], flips)
			c.columns |= flips
			c.rows = c.rows<<1 | -flips>>63 // flips is under 2^63, so that is whether it is not 0
		}
		s.changes[slot] = c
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
		b, held := s.block(number), s.held[slot*heldPerBlock:]
		for rows := c.rows; rows != 0; rows &= rows - 1 {
			y := bits.TrailingZeros64(rows)
			flips, key := binary.LittleEndian.Uint64(held[8*y:]), s.columnKeys[b.column]^s.rowKey(b.top+y)
			before := flip(s.grid.Line(b.top+y), b.column, flips)
			w.totals[totalFingerprint] += term(before^flips, key) - term(before, key)
		}
		w.totals[totalChanged]++
		s.occupied.add(int(number))
		left := b.column * blockWidth
		s.addNear(s.woken,
			left+bits.TrailingZeros64(c.columns), left+bits.Len64(c.columns)-1,
			b.top+bits.TrailingZeros64(c.rows), b.top+bits.Len64(c.rows)-1)
	}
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
