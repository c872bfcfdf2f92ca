package dense

import "github.com/lifebatch/lifebatch/internal/kernel"

// store copies the tile off a board.
func (t *Tile) store(board *kernel.Board) {
	for i := range t.strips {
		s := &t.strips[i]
		board.Store(kernel.Strip{Left: t.region.Left/8 + s.left, Size: s.size, RunAt: func(y int) kernel.Run {
			return t.destination(s, y-t.region.Top)
		}})
	}
	t.clearPadding()
}

// clearPadding wipes what stepping has left past the torus's last column.
func (t *Tile) clearPadding() {
	if !t.isLast() || t.grid.Width()%64 == 0 {
		return
	}
	s := &t.strips[len(t.strips)-1]
	for y := 0; y < t.height; {
		run := t.destination(s, y)
		for row := range run.Rows() {
			t.grid.ClearPadding(run.Bytes[row*run.Stride():][:s.size])
		}
		y += run.Rows()
	}
}

// destination returns where a strip's new rows go, from row y of the tile on.
func (t *Tile) destination(s *strip, y int) kernel.Run {
	switch bottom := t.height - s.rimRows; {
	case y < 0:
		return kernel.RunOf(nil, 0, -y)
	case y >= t.height:
		return kernel.RunOf(nil, 0, t.boardRows)
	case y < s.rimRows:
		return kernel.RunOf(s.held[y*s.size:], s.size, s.rimRows-y)
	case y >= bottom:
		return kernel.RunOf(s.held[(s.rimRows+y-bottom)*s.size:], s.size, t.height-y)
	default:
		return kernel.RunOf(t.lines(s, y), t.grid.Stride(), bottom-y)
	}
}

// lines returns the grid from a strip's row y on.
func (t *Tile) lines(s *strip, y int) []byte {
	return t.grid.Lines(t.top+y, t.top+t.height)[t.left+s.left:]
}

// Commit writes the rim, once every tile has been stepped.
func (t *Tile) Commit() {
	stride := t.grid.Stride()
	for i := range t.strips {
		s := &t.strips[i]
		if s.rimRows == 0 {
			continue
		}
		for _, y := range [...]int{0, max(s.rimRows, t.height-s.rimRows)} {
			if y == t.height {
				continue
			}
			held, lines := t.destination(s, y), t.lines(s, y)
			for row := range held.Rows() {
				if s.size == 8 {
					*(*[8]byte)(lines[row*stride:]) = [8]byte(held.Bytes[row*8:]) // too short to be worth a call
				} else {
					copy(lines[row*stride:][:s.size], held.Bytes[row*s.size:])
				}
			}
		}
	}
}
