package hashlife

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// collect keeps the squares in use and their own results, and as much else as leaves
// room to go on. It closes up the tables in order, so the newest items stay last.
func (s *store) collect(keepsMore bool) error {
	m := s.newMarking(keepsMore)
	if !keepsMore || !m.addHeld(5) || !m.addUseful() {
		if m = s.newMarking(false); !m.addHeld(7) {
			return cmp.Or(s.ctx.Err(), s.tooLarge())
		}
	}
	s.compact(m)
	s.collections++
	return nil
}

func (s *store) tooLarge() error {
	return fmt.Errorf("%w: Hashlife needs more than the %s that it may use", plane.ErrMemory, humanize.IBytes(uint64(s.limit)))
}

// held yields every id that the engine and the workers hold.
func (s *store) held() iter.Seq[[]id] {
	return func(yield func([]id) bool) {
		yield(s.roots)
		yield(s.aligned.root[:])
		for _, w := range s.workers {
			for level := range w.frames {
				for _, list := range w.frames[level].lists() {
					yield(*list)
				}
			}
		}
	}
}

// compact cannot be cancelled, since the tables are of no use half way. So the part
// that waits for memory, the renumbering, is shared among the workers' CPUs.
func (s *store) compact(m *marking) {
	m.nodes.count()
	m.leaves.count()
	for to, from := range m.leaves.all() {
		s.leaves.Items[to] = s.leaves.Items[from]
	}
	for to, from := range m.nodes.all() {
		s.nodes.Items[to] = s.nodes.Items[from]
	}
	s.inParts(context.Background(), m.kept.nodes, func(first, end int, _ bool) {
		for place := first; place < end; place++ {
			n := &s.nodes.Items[place]
			for i, q := range n.squares() {
				n.quadrants[i] = m.renumber(q)
			}
			n.result = m.renumber(n.result)
		}
	})
	for list := range s.held() {
		for i, square := range list {
			list[i] = m.renumber(square)
		}
	}
	s.nodes.used.Store(int32(m.kept.nodes))
	s.leaves.used.Store(int32(m.kept.leaves))
	s.nodes.isStale, s.leaves.isStale = true, true
	s.populations.Release()
	s.reused = nil
}

// renumber returns a square's new id, or unsolved if it is not kept.
func (m *marking) renumber(square id) id {
	switch {
	case square >= firstMark:
		return square
	case square >= leafBit:
		return leafBit | m.leaves.rank(square-leafBit)
	}
	return m.nodes.rank(square)
}
