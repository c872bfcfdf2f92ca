package hashlife

import (
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A pattern is saved from a copy on Go's heap. This file sees that there is room for one.

// bytesInCopy returns the most that so many squares take in a [plane.Plane], where a
// leaf is five nodes.
func (s size) bytesInCopy() int64 { return plane.NodeBytes * (int64(s.nodes) + 5*int64(s.leaves)) }

// PatternBytes returns about the size of [Engine.Plane]'s copy, at the cost of the
// distinct squares.
func (e *Engine) PatternBytes() int64 { return e.markPattern(e.roots[0]).kept.bytesInCopy() }

func (s *store) markPattern(root id) *marking {
	m := s.newMarking(false)
	m.add(root)
	m.complete(8)
	return m
}

// A sizeCheck says when the pattern has to be measured next.
type sizeCheck struct {
	dueAt      int64 // a count of solved problems
	hasRefused bool  // so the results that make the pattern too large are known already
}

// checkSize returns an error if a root is too large to be saved. It measures only when
// enough has been solved for that: a problem adds at most a leaf or a node to a result.
func (e *Engine) checkSize(root id) error {
	if e.used().bytesInCopy() <= plane.MostBytes() || e.everSolved < e.dueAt && !e.hasRefused {
		return nil
	}
	bytes := e.markPattern(root).kept.bytesInCopy()
	if err := e.ctx.Err(); err != nil {
		return err
	}
	err := plane.CheckRoomToSave(bytes)
	e.sizeCheck = sizeCheck{e.everSolved + (plane.MostBytes()-bytes)/size{1, 1}.bytesInCopy(), e.hasRefused || err != nil}
	return err
}

// makeRoomForCopy shrinks the tables to the pattern, if a copy of it would otherwise
// take the process far past the limit. The next step lets them grow again.
func (s *store) makeRoomForCopy() {
	const withIndex = 2 // times the copy itself
	if s.capacity().bytes() < s.limit/3 {
		return
	}
	m := s.markPattern(s.roots[0])
	if len(m.unread) > 0 || withIndex*m.kept.bytes() < s.limit/4 {
		return
	}
	s.takeBackAllotments()
	s.aligned = state{}
	s.compact(m)
	s.nodes.shrink()
	s.leaves.shrink()
	s.askForRoom()
}
