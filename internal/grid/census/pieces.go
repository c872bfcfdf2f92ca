package census

import (
	"context"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// joinPieces counts the clusters that came in pieces. Each piece names some cells,
// its ports, that are in its cluster. Two pieces are joined if they have ports
// that are linked within a tile.
func (s *survey) joinPieces(ctx context.Context) error {
	type harbour struct {
		ports  []plane.Point
		owners []int // the piece that named each
		labels []int
	}
	var pieces []object.Piece
	harbours := make([]harbour, len(s.tiles))
	for i := range s.tiles {
		for _, piece := range s.tiles[i].pieces {
			for _, port := range piece.Ports {
				// On the plane, cells may be born in a tile that has none alive.
				if index, listed := s.indexOf(port); listed {
					h := &harbours[index]
					h.ports, h.owners = append(h.ports, port), append(h.owners, len(pieces))
				}
			}
			pieces = append(pieces, piece)
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	err := s.each(ctx, len(s.tiles), func(f *object.Finder, i int) {
		f.Open(s.world, s.tiles[i].Rect)
		harbours[i].labels = f.Label(harbours[i].ports)
	})
	clusters := object.NewSets(len(pieces))
	for _, h := range harbours {
		for i, label := range h.labels {
			clusters.Join(h.owners[i], h.owners[label])
		}
	}
	for i, piece := range pieces {
		if first := clusters.Find(i); first != i {
			pieces[first] = joined(pieces[first], piece)
		}
	}
	for i, whole := range pieces {
		if clusters.Find(i) == i && whole.Population > 0 {
			s.others = append(s.others, sighting{codeOf(whole), whole.Population, s.world.regionIn(whole.Box)})
		}
	}
	return err
}

func joined(a, b object.Piece) object.Piece {
	period := max(a.Period, b.Period)
	if a.Period == 0 || b.Period == 0 {
		period = 0
	}
	return object.Piece{Population: a.Population + b.Population, Size: a.Size + b.Size, Box: object.Span(a.Box, b.Box), Period: period}
}

// codeOf names a whole cluster that came in pieces.
func codeOf(whole object.Piece) string {
	switch {
	case whole.Period == 0:
		return object.Unsettled.Code
	case whole.Size <= object.LargestCluster: // so it must meet itself across an edge
		return object.Leaning.Code
	case whole.Period == 1:
		return "ov_s" + strconv.FormatInt(whole.Population, 10)
	}
	return "ov_p2"
}
