package sparse

import (
	"bytes"
	"image"

	"github.com/lifebatch/lifebatch/internal/base/integer"
)

func (t *tile) initGhost(area image.Rectangle) {
	t.area, t.now = area, activity{occupied: newBlockSet(area), unknown: true}
	t.ghostRows = make([]byte, 8*integer.CeilDiv(area.Dx(), 64)*area.Dy())
}

// exchange fetches the neighbouring ranks' rows.
func (s *Stepper) exchange() {
	if ranks := s.grid.Comm(); ranks.Size() > 1 {
		ranks.Post(s.grid.Halos(s.halo))
		s.pool.Exchange(ranks.Wait)
		s.pool.Each(s.ghostTiles(), s.compareGhosts)
	}
}

// compareGhostsTask wakes the tiles beside a ghost tile that differs from the last pass's.
func (s *Stepper) compareGhostsTask(_, task int) error {
	t := &s.tiles[s.ownTiles()+task]
	size, differs := len(t.ghostRows)/t.area.Dy(), false
	for y := range t.area.Dy() {
		row, last := s.grid.Line(t.area.Min.Y + y)[t.area.Min.X/8:][:size], t.ghostRows[y*size:][:size]
		if !bytes.Equal(row, last) {
			copy(last, row)
			differs = true
		}
	}
	if differs {
		t.now.occupied.findLive(s.grid, t.area)
		s.makeDueNear(t.area)
	}
	return nil
}
