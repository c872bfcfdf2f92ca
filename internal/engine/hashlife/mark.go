package hashlife

import (
	"iter"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// A marking has a bit for each item that a collection keeps.
type marking struct {
	store         *store
	nodes, leaves bitmap
	kept          size
	unread        []id // nodes that are marked, but whose quadrants may not be
	withResults   bool // whether a node that is kept keeps its result
}

func (s *store) newMarking(withResults bool) *marking {
	used := s.used()
	m := &marking{store: s, nodes: newBitmap(used.nodes), leaves: newBitmap(used.leaves), withResults: withResults}
	m.add(0)
	m.add(leafBit)
	return m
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

// addHeld marks the squares in use, and reports as complete does.
func (m *marking) addHeld(eighths int64) bool {
	for list := range m.store.held() {
		for _, square := range list {
			if m.add(square); square < leafBit {
				m.add(m.store.resultOf(square))
			}
		}
	}
	return m.complete(eighths)
}

// addUseful fills up to half of the memory: first with the problems that came
// up again long after they were made, and then with the newest.
func (m *marking) addUseful() bool {
	s := m.store
	for square := range s.useful() {
		if m.add(square); len(m.unread) < groupSize {
			continue
		}
		if !m.complete(7) {
			return false
		}
		if !s.isWithin(m.kept, 4) {
			break
		}
	}
	return m.complete(7)
}

func (s *store) useful() iter.Seq[id] {
	return func(yield func(id) bool) {
		for _, square := range s.reused.all() {
			if !yield(id(square)) {
				return
			}
		}
		used := s.used().nodes
		for square := used - 1; square > used-used/8; square-- {
			if s.nodes.Items[square] != (node{}) && !yield(id(square)) {
				return
			}
		}
	}
}

// noteReuse is for when the tables have stopped growing.
func (s *store) noteReuse(problems []id) {
	old := id(max(0, s.used().nodes-len(s.nodes.Items)/16))
	for _, problem := range problems {
		word, bit := &s.reused[problem/32].bits, uint32(1)<<(problem%32)
		if oneIf(problem < old)&oneIf(atomic.LoadUint32(word)&bit == 0) != 0 {
			atomic.OrUint32(word, bit)
		}
	}
}

// groupSize nodes are read together, so that their cache misses overlap.
const groupSize = 64

// complete marks all that the marked nodes lead to. It gives up if that takes more
// than some eighths of the memory, or the context ends.
func (m *marking) complete(eighths int64) bool {
	s := m.store
	for len(m.unread) > 0 && s.isWithin(m.kept, eighths) && s.ctx.Err() == nil {
		var buffer [groupSize]id
		rest := max(0, len(m.unread)-groupSize)
		group := buffer[:copy(buffer[:], m.unread[rest:])]
		m.unread = m.unread[:rest]
		memory.Prefetch(s.nodes.Items, group)
		for _, square := range group {
			n := &s.nodes.Items[square]
			for _, q := range n.squares() {
				m.add(q)
			}
			if m.withResults {
				m.add(n.result)
			}
		}
	}
	return len(m.unread) == 0 && s.isWithin(m.kept, eighths)
}
