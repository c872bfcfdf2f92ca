package hashlife

import (
	"math"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Population counts the live cells. It costs only the squares that are new since it
// was last called.
func (e *Engine) Population() plane.Count {
	if len(e.populations.Items) == 0 {
		_ = e.populations.Resize(len(e.nodes.Items)) // without it, the map serves
	}
	count := e.populationOf(e.roots[0], map[id]plane.Count{})
	if e.isTorus {
		count.Low >>= e.torus.repeats(e.level)
	}
	return count
}

// populationOf remembers in large what s.populations cannot hold.
func (s *store) populationOf(square id, large map[id]plane.Count) (count plane.Count) {
	if square == 0 {
		return count
	}
	if square >= leafBit {
		for _, rows := range s.leaf(square) {
			count.Low += uint64(bits.OnesCount64(rows))
		}
		return count
	}
	small := s.populations.Items
	if int(square) < len(small) && small[square] != 0 {
		return plane.Count{Low: uint64(small[square])}
	}
	if known, ok := large[square]; ok {
		return known
	}
	for _, q := range s.nodes.Items[square].quadrants {
		count = count.Add(s.populationOf(q, large))
	}
	if int(square) < len(small) && count.High == 0 && count.Low <= math.MaxUint32 {
		small[square] = uint32(count.Low)
	} else {
		large[square] = count
	}
	return count
}
