package hashlife

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A retention says what a collection keeps, besides the squares in use and their own results.
type retention struct {
	results bool  // of every node that is kept
	recent  bool  // the newest quarter of the nodes
	eighths int64 // of the limit, which all of that may fill
}

// collect keeps as much of what was learnt as leaves room to go on, and closes up
// the tables. Their order stays, so the newest items are still the last.
func (s *store) collect() error {
	return s.collectAllBut(retention{true, true, 5}, retention{true, false, 5}, retention{false, false, 7})
}

// collectAllBut keeps the first of these that fits.
func (s *store) collectAllBut(choices ...retention) error {
	for _, r := range choices {
		if m := s.mark(r); m != nil {
			s.compact(m)
			s.collections++
			return nil
		}
	}
	return cmp.Or(s.ctx.Err(), s.tooLarge())
}

func (s *store) tooLarge() error {
	return fmt.Errorf("%w: Hashlife needs more than the %s that it may use", plane.ErrMemory, humanize.IBytes(uint64(s.limit)))
}

// held yields every id that the engine and the workers hold.
func (s *store) held() iter.Seq[[]id] {
	return func(yield func([]id) bool) {
		yield(s.roots)
		for _, w := range s.workers {
			for level := range w.frames {
				for _, list := range w.frames[level].lists() {
					yield(*list)
				}
			}
		}
	}
}

// A marking has a bit for each item that is kept.
type marking struct {
	nodes, leaves bitmap
	kept          size
	unread        []id // nodes that are marked, but whose quadrants may not be
}

func (m *marking) add(square id) {
	switch {
	case square >= firstMark:
	case square >= leafBit:
		m.kept.leaves += oneIf(m.leaves.add(square - leafBit))
	case m.nodes.add(square):
		m.kept.nodes++
		m.unread = append(m.unread, square)
	}
}

// mark returns nil if too much would be kept, or the context ends.
func (s *store) mark(r retention) *marking {
	used := s.used()
	m := &marking{nodes: newBitmap(used.nodes), leaves: newBitmap(used.leaves)}
	m.add(0)
	m.add(leafBit)
	for list := range s.held() {
		for _, square := range list {
			if m.add(square); square < leafBit {
				m.add(s.nodes.Items[square].result)
			}
		}
	}
	recent := used.nodes - used.nodes/4*oneIf(r.recent)
	var fetched [64]node // read together, so that the cache misses overlap
	for len(m.unread) > 0 || recent < used.nodes {
		for ; len(m.unread) < len(fetched) && recent < used.nodes; recent++ {
			if s.nodes.Items[recent] != (node{}) {
				m.add(id(recent))
			}
		}
		rest := max(0, len(m.unread)-len(fetched))
		group := fetched[:len(m.unread)-rest]
		for i, square := range m.unread[rest:] {
			group[i] = s.nodes.Items[square]
		}
		m.unread = m.unread[:rest]
		for _, n := range group {
			for _, q := range n.quadrants {
				m.add(q)
			}
			if r.results {
				m.add(n.result)
			}
		}
		if !s.isWithin(m.kept, r.eighths) || s.ctx.Err() != nil {
			return nil
		}
	}
	return m
}

func (s *store) compact(m *marking) {
	m.nodes.count()
	m.leaves.count()
	for to, from := range m.leaves.all() {
		s.leaves.Items[to] = s.leaves.Items[from]
	}
	for to, from := range m.nodes.all() {
		n := s.nodes.Items[from]
		for i, q := range n.quadrants {
			n.quadrants[i] = m.renumber(q)
		}
		n.result = m.renumber(n.result)
		s.nodes.Items[to] = n
	}
	for list := range s.held() {
		for i, square := range list {
			list[i] = m.renumber(square)
		}
	}
	s.nodes.used.Store(int32(m.kept.nodes))
	s.leaves.used.Store(int32(m.kept.leaves))
	s.nodes.isStale, s.leaves.isStale = true, true
	s.populations.Release()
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

// A bitmap is a set of items that can tell each one's place among them.
type bitmap []struct{ bits, before uint32 }

func newBitmap(items int) bitmap { return make(bitmap, items/32+1) }

func (b bitmap) add(item id) (isNew bool) {
	word, bit := &b[item/32].bits, uint32(1)<<(item%32)
	isNew = *word&bit == 0
	*word |= bit
	return isNew
}

// count prepares for rank.
func (b bitmap) count() {
	for i := 1; i < len(b); i++ {
		b[i].before = b[i-1].before + uint32(bits.OnesCount32(b[i-1].bits))
	}
}

// rank returns how many lesser items are in the set, or unsolved if this one is not.
func (b bitmap) rank(item id) id {
	word, bit := b[item/32], uint32(1)<<(item%32)
	if word.bits&bit == 0 {
		return unsolved
	}
	return word.before + uint32(bits.OnesCount32(word.bits&(bit-1)))
}

// all yields each item after its rank.
func (b bitmap) all() iter.Seq2[int, int] {
	return func(yield func(rank, item int) bool) {
		rank := 0
		for i, word := range b {
			for rest := word.bits; rest != 0; rest &= rest - 1 {
				if !yield(rank, 32*i+bits.TrailingZeros32(rest)) {
					return
				}
				rank++
			}
		}
	}
}
