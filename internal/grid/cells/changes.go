package cells

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"github.com/lifebatch/lifebatch/internal/base/memory"
)

// A Memo is a copy of a band's cells, against which changes are counted.
type Memo struct {
	grid  *Grid
	cells []byte
}

// NewMemo returns a memo that holds dead cells, or nil if there is no memory for one.
func (g *Grid) NewMemo() *Memo {
	size := g.Rows() * g.stride
	if g.Footprint()+int64(size) > memory.Limit() {
		return nil
	}
	return &Memo{g, memory.Allocate(size)}
}

// Update copies the cells again. It returns the population, and how many cells have come
// alive and died since the last copy. It is collective.
func (m *Memo) Update() (population, births, deaths int64) {
	var totals [3]atomic.Uint64
	m.grid.InParallel(func(top, end int) {
		var alive, born, died int
		now, before := m.grid.Lines(top, end), m.cells[top*m.grid.stride:]
		for ; len(now) >= 8 && len(before) >= 8; now, before = now[8:], before[8:] {
			is, was := binary.NativeEndian.Uint64(now), binary.NativeEndian.Uint64(before)
			alive, born, died = alive+bits.OnesCount64(is), born+bits.OnesCount64(is&^was), died+bits.OnesCount64(was&^is)
			binary.NativeEndian.PutUint64(before, is)
		}
		for i, count := range [...]int{alive, born, died} {
			totals[i].Add(uint64(count))
		}
	})
	sums := []uint64{totals[0].Load(), totals[1].Load(), totals[2].Load()}
	m.grid.ranks.Sum(sums)
	return int64(sums[0]), int64(sums[1]), int64(sums[2])
}
