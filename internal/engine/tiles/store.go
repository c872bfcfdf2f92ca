package tiles

import (
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/engine/blockstep"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// store makes a tile's next content from the board. A row that has not changed
// shares its blocks with the present content.
func (w *workspace) store(t *tile) {
	next := &t.next
	*next = content{rows: packed[row]{items: next.rows.items[:0]}, densePasses: next.densePasses}
	touched := (w.Altered.Rows | w.Awake.Rows) & w.own.Rows >> ring
	for rows := t.now.rows.present | touched; rows != 0; rows &= rows - 1 {
		y := blockstep.Lowest(rows)
		var r row
		if t.now.rows.has(y) {
			r = *t.now.rows.at(y)
		}
		r.awake = w.Awake.Words[y+ring] & w.own.Columns >> ring
		if altered := w.Altered.Words[y+ring] & w.own.Columns >> ring; altered != 0 {
			w.storeRow(&r, y, altered)
		}
		if r.awake == 0 {
			r.spare = nil
		}
		if r.present|r.awake != 0 {
			next.rows.push(y, &r)
			next.reach |= w.reachOf(y, r.awake, haloBlocks)
			next.size = next.size.plus(r.size())
		}
	}
	w.growth = w.growth.plus(next.size.minus(t.now.size))
	if !w.isInRange(t.key, next) {
		w.err = plane.ErrRange
	}
}

// storeRow takes the altered blocks of a row from the board. It writes only to the
// spare blocks, since other workers may be reading the present ones.
func (w *workspace) storeRow(r *row, y int, altered uint64) {
	onBoard := func(x int) *kernel.Block { return w.board.Block(w.Current, kernel.PlaceOf(x+ring, y+ring)) }
	live := r.present &^ altered
	for rest := altered; rest != 0; rest &= rest - 1 {
		if !onBoard(blockstep.Lowest(rest)).IsEmpty() {
			live |= rest & -rest
		}
	}
	blocks, count := r.spare, bits.OnesCount64(live)
	const slack = 2 // lets a row vary without being made anew
	if cap(blocks) < count || cap(blocks) > 2*count+slack {
		blocks = make([]kernel.Block, min(count+slack, w.width))
	}
	blocks = blocks[:count]
	for i, rest := 0, live; rest != 0; i, rest = i+1, rest&(rest-1) {
		var cells kernel.Block
		if x := blockstep.Lowest(rest); altered>>x&1 != 0 {
			cells = *onBoard(x)
		} else {
			cells = *r.at(x)
		}
		blocks[i] = cells
	}
	r.present, r.items, r.spare = live, blocks, r.items
}

// isInRange reports whether all the live cells of a tile's content may be alive.
func (l *layout) isInRange(k key, c *content) bool {
	if l.cornerOf(k).InRange() && l.cornerOf(key{k.x + 1, k.y + 1}).InRange() {
		return true
	}
	for corner, block := range l.blocksOf(k, c) {
		for y := range side {
			cells := rowOf(block, y)
			first := plane.Point{X: corner.X + int64(bits.TrailingZeros64(cells)), Y: corner.Y + int64(y)}
			last := plane.Point{X: corner.X + int64(bits.Len64(cells)-1), Y: first.Y}
			if cells != 0 && !(first.InRange() && last.InRange()) {
				return false
			}
		}
	}
	return true
}
