package ash

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A queue lists the blocks of one step, soup after soup.
type queue struct {
	count   int
	places  [queueSize]kernel.Place
	blocks  [queueSize]struct{ x, y uint8 }
	reaches [queueSize]kernel.Reach
}

const queueSize = together*across*across + kernel.MostLanes

func (q *queue) reset() { q.count = 0 }

// add takes over a soup's blocks that are awake.
func (q *queue) add(s *soup) {
	count := q.count
	for rows := s.awake.rows; rows != 0; rows &= rows - 1 {
		y := bits.TrailingZeros64(rows) % across
		row := s.awake.blocks[y]
		s.awake.blocks[y] = 0
		s.used.blocks[y] |= row
		for ; row != 0; row &= row - 1 {
			x := bits.TrailingZeros64(row)
			q.places[count] = s.offset + kernel.PlaceOf(x, y)
			q.blocks[count].x, q.blocks[count].y = uint8(x), uint8(y)
			count++
		}
	}
	s.used.rows, s.used.columns = s.used.rows|s.awake.rows, s.used.columns|s.awake.columns
	s.queued, q.count = count-q.count, count
}

// step advances the queue's blocks, and wakes those that their changes can reach.
func (r *Runner) step() {
	q := &r.queue
	for i := range kernel.MostLanes { // spare lanes repeat a block
		q.places[q.count+i] = q.places[q.count-1]
	}
	for i, lanes := 0, r.board.Lanes(); i < q.count; i += lanes {
		r.board.StepArenas(r.arenas, r.now, (*[kernel.MostLanes]kernel.Place)(q.places[i:]), (*[kernel.MostLanes]kernel.Reach)(q.reaches[i:]))
	}
	r.now ^= 1

	next := 0
	for i := range r.soups {
		s := &r.soups[i]
		var rows, columns uint64
		for end := next + s.queued; next < end; next++ {
			west, y := (q.blocks[next].x-1)%across, q.blocks[next].y
			above, own, below := q.reaches[next].Rows()
			s.awake.blocks[(y-1)%across] |= above << west
			s.awake.blocks[y%across] |= own << west
			s.awake.blocks[(y+1)%across] |= below << west
			// The middle bit of each three is set if any is.
			rows |= (above>>1&1 | own&2 | below<<1&4) << ((y - 1) % across)
			columns |= own << west
		}
		s.awake.rows, s.awake.columns = rows, columns
		s.steps++
		s.work += s.queued
	}
}
