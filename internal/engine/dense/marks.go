package dense

import (
	"encoding/binary"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// marks holds what a field marks on a board, as plain rows. Rows are drawn in whole
// squares: one span of them, and a second from the grid's top if the board wraps.
// After those comes a row of zeros, for the board's rows that no longer matter.
//
//	0                  lead
//	+-----------------+----------------------------+-------+
//	| beyond an edge  | the words inside the grid  | slack |
//	+-----------------+----------------------------+-------+
type marks struct {
	rows           []byte
	stride, start  int // start is the byte of each row at which the strip begins
	spans          [2]span
	top, end       int // the rows of the board that matter
	corner, height int // the grid's row at the board's top, and the grid's height
	runAt          func(y int) kernel.Run
}

// lead leaves room to draw two words, and is whole cache lines.
const lead = 16 + kernel.DrawSlack + 48

// A span is some rows of the grid.
type span struct{ top, end int }

func (s span) rows() int { return s.end - s.top }

// draw returns a field's marks on a tile and its margin.
func (m *marks) draw(t *Tile, board *kernel.Board, f *chance.Field, generation int64, margin int) kernel.Strip {
	around, width := t.surroundings(margin), t.grid.Width()
	left, right := max(around.Min.X, 0)&^63, integer.RoundUp(min(around.Max.X, width), 64)
	m.layOut(t, around, (right-left)/8)
	size, rows := (right-left)/8, m.rows
	for _, s := range m.spans {
		if s.rows() == 0 {
			continue
		}
		drawColumns := func(left, right, at int) {
			board.Draw(f, generation, image.Rect(left, s.top, right, s.end), rows[at:], m.stride)
		}
		drawColumns(left, right, lead)
		own := rows[:s.rows()*m.stride]
		if right > width {
			m.clearPadding(own, lead+size-8, width%64)
		}
		if around.Max.X > width {
			drawColumns(0, 64, 0)
			m.joinEast(own, lead+size-8, width%64)
		}
		if around.Min.X < 0 {
			drawColumns((width-64)&^63, integer.RoundUp(width, 64), 0)
			m.joinWest(own, width%64)
		}
		rows = rows[len(own):]
	}
	m.start = lead
	if around.Min.X < 0 {
		m.start, left, size = lead-8, left-64, size+8
	}
	if around.Max.X > right {
		size += 8
	}
	return kernel.Strip{Left: (left - t.boardCorner().X) / 8, Size: size, RunAt: m.runAt}
}

// layOut makes room for the rows of an area.
func (m *marks) layOut(t *Tile, around image.Rectangle, size int) {
	m.corner, m.height = t.boardCorner().Y, t.grid.Height()
	m.top, m.end = around.Min.Y-m.corner, around.Max.Y-m.corner
	top := edge.Wrap(around.Min.Y, m.height)
	end := top + around.Dy()
	m.spans = [2]span{{top &^ (chance.Side - 1), integer.RoundUp(min(end, m.height), chance.Side)}}
	if end > m.height {
		m.spans[1].end = integer.RoundUp(end-m.height, chance.Side)
	}
	if m.spans[1].end >= m.spans[0].top && end > m.height {
		m.spans = [2]span{{0, m.spans[0].end}}
	}
	m.stride = (integer.CeilDiv(lead+size+kernel.DrawSlack, memory.CacheLine) | 1) * memory.CacheLine // odd, to spread over the cache's sets
	bytes := (m.spans[0].rows() + m.spans[1].rows() + 1) * m.stride
	if cap(m.rows) < bytes {
		m.rows, m.runAt = memory.Allocate(bytes), m.run
	}
	m.rows = m.rows[:bytes]
	clear(m.rows[bytes-m.stride:])
}

func (m *marks) run(y int) kernel.Run {
	if zeros := m.rows[len(m.rows)-m.stride:]; y < m.top {
		return kernel.RunOf(zeros, 0, m.top-y)
	} else if y >= m.end {
		return kernel.RunOf(zeros, 0, kernel.MostRows(1))
	}
	row := edge.Wrap(m.corner+y, m.height)
	at := row - m.spans[0].top
	if at < 0 {
		at = m.spans[0].rows() + row
	}
	return kernel.RunOf(m.rows[at*m.stride+m.start:], m.stride, min(m.end-y, m.height-row))
}

// clearPadding keeps only the used bits of each row's last word.
func (m *marks) clearPadding(rows []byte, last, used int) {
	for ; len(rows) > 0; rows = rows[m.stride:] {
		binary.LittleEndian.PutUint64(rows[last:], binary.LittleEndian.Uint64(rows[last:])&(1<<used-1))
	}
}

// joinEast continues each row past the grid's last cell with its first 64, which were drawn at 0.
func (m *marks) joinEast(rows []byte, last, used int) {
	if used == 0 {
		used = 64
	}
	for ; len(rows) > 0; rows = rows[m.stride:] {
		first := binary.LittleEndian.Uint64(rows)
		binary.LittleEndian.PutUint64(rows[last:], binary.LittleEndian.Uint64(rows[last:])|first<<used)
		binary.LittleEndian.PutUint64(rows[last+8:], first>>(64-used))
	}
}

// joinWest puts the grid's last 64 cells before each row. Their words were drawn at 0.
func (m *marks) joinWest(rows []byte, used int) {
	for ; len(rows) > 0; rows = rows[m.stride:] {
		binary.LittleEndian.PutUint64(rows[lead-8:], binary.LittleEndian.Uint64(rows)>>used|binary.LittleEndian.Uint64(rows[8:])<<(64-used))
	}
}
