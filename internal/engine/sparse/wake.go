package sparse

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// wakeAll wakes every block that is not in empty surroundings, and reports
// whether those are few enough.
func (s *Stepper) wakeAll() bool {
	if emptinessStirs := s.grid.Rule().Birth&1 != 0; emptinessStirs {
		for number := range s.blocks() {
			s.woken.add(number)
		}
		return s.endPass()
	}
	s.awake = s.occupied.drain(s.awake[:0])
	s.pool.Each(s.tasks(), s.wakeOccupied)
	// Forgetting the other ranks' rows makes their live cells look new.
	clear(s.ghosts)
	return s.endPass()
}

// wakeOccupiedTask also drops the blocks that have fallen empty, once they have
// been woken this last time to correct their populations.
func (s *Stepper) wakeOccupiedTask(_, task int) {
	for _, number := range s.batch(task) {
		b := s.block(number)
		var live uint64
		for y := b.top; y < b.top+b.height && live == 0; y++ {
			live = blockRow(s.grid.Line(y)[b.column*blockBytes:])
		}
		if live != 0 {
			left := b.column * blockWidth
			s.addNear(s.woken, left, left+b.width-1, b.top, b.top+b.height-1)
			s.occupied.add(int(number))
		} else if s.counting && s.phases[number] != [Period]uint16{} {
			s.woken.add(int(number))
			s.occupied.add(int(number))
		}
	}
}

// exchange fetches the neighbouring ranks' rows, and wakes the blocks beside
// any cells that differ from the last pass's.
func (s *Stepper) exchange() {
	if s.grid.Ghosts() == 0 {
		return
	}
	ranks := s.grid.Comm()
	ranks.Post(s.grid.Halos(Period))
	s.pool.Exchange(ranks.Wait)

	stirred := false
	for i := range 2 * Period {
		y := i - Period
		if y >= 0 {
			y += s.grid.Rows()
		}
		line := s.grid.Line(y)
		last := s.ghosts[i*len(line):][:len(line)]
		if bytes.Equal(line, last) {
			continue
		}
		for at := 0; at < len(line); at += 8 {
			if flips := binary.LittleEndian.Uint64(line[at:]) ^ binary.LittleEndian.Uint64(last[at:]); flips != 0 {
				s.addNear(s.woken, 8*at+bits.TrailingZeros64(flips), 8*at+bits.Len64(flips)-1, y, y)
			}
		}
		copy(last, line)
		stirred = true
	}
	if stirred {
		for _, number := range s.awake {
			s.woken.add(int(number))
		}
		s.awake = s.woken.drain(s.awake[:0])
	}
}
