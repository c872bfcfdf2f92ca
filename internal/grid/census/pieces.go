package census

import (
	"context"
	"slices"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// countEnclosed counts the clusters whose pieces are all in one tile, and returns the
// other pieces. On a thin torus nearly every cluster meets itself, and so comes in pieces:
// to keep them all to the end would take hundreds of times the grid's memory.
func (s *survey) countEnclosed(f *object.Finder, t *tile, pieces []object.Piece) (enclosed findings, rest []object.Piece) {
	isOutside := func(cell plane.Point) bool { return !t.Contains(cell) }
	leaves := func(p object.Piece) bool { return slices.ContainsFunc(p.Links, isOutside) }
	if !slices.ContainsFunc(pieces, func(p object.Piece) bool { return !leaves(p) }) {
		return findings{}, pieces
	}
	// One tile is quick, so its survey is never cancelled, and cannot fail.
	alone := &survey{Taker: &Taker{s.rule, Options{Workers: 1, Find: s.options.Find}, []*object.Finder{f}}, world: s.world, tiles: []tile{{Rect: t.Rect}}}
	clusters, _ := alone.joinPieces(context.Background(), pieces)
	goesOn := make([]bool, len(pieces))
	for i, piece := range pieces {
		goesOn[clusters.Find(i)] = goesOn[clusters.Find(i)] || leaves(piece)
	}
	for i, piece := range pieces {
		if goesOn[clusters.Find(i)] {
			rest = append(rest, piece)
		} else {
			alone.tiles[0].pieces = append(alone.tiles[0].pieces, piece)
		}
	}
	_ = alone.countPieces(context.Background())
	return alone.others, rest
}

// countPieces counts the clusters that came in pieces: as their islands if each of those
// is an object, and otherwise whole.
func (s *survey) countPieces(ctx context.Context) error {
	var pieces []object.Piece
	firsts := make([]int, len(s.tiles)) // the number of each tile's first piece
	for i := range s.tiles {
		firsts[i], pieces = len(pieces), append(pieces, s.tiles[i].pieces...)
	}
	if len(pieces) == 0 {
		return nil
	}
	clusters, err := s.joinPieces(ctx, pieces)
	if err != nil {
		return err
	}
	wholes, clusterOf := slices.Clone(pieces), make([]int, len(pieces))
	for i, piece := range pieces {
		if clusterOf[i] = clusters.Find(i); clusterOf[i] != i {
			wholes[clusterOf[i]] = joined(wholes[clusterOf[i]], piece)
		}
	}

	divisions := make([]division, len(pieces))
	err = s.each(ctx, len(s.tiles), func(f *object.Finder, i int) {
		f.Open(s.world, s.tiles[i].Rect)
		for j, piece := range s.tiles[i].pieces {
			if number := firsts[i] + j; wholes[clusterOf[number]].Period > 0 {
				divisions[number] = s.divide(f, piece)
			}
		}
	})
	staysWhole := make([]bool, len(pieces))
	for i, d := range divisions {
		staysWhole[clusterOf[i]] = staysWhole[clusterOf[i]] || !d.holds
	}
	for i, whole := range wholes {
		if !staysWhole[clusterOf[i]] {
			s.others.addRows(divisions[i].rows...)
			s.others.addFound(divisions[i].found...)
		} else if clusterOf[i] == i && whole.Population > 0 {
			s.addOther(codeOf(whole), whole.Population, s.world.regionIn(whole.Box))
		}
	}
	return err
}

// joinPieces finds which pieces are of one cluster. Each piece names some cells, its
// links, that are in its cluster. Two are joined if they name cells of the same piece.
func (s *survey) joinPieces(ctx context.Context, pieces []object.Piece) (object.Sets, error) {
	type tileLinks struct {
		cells  []plane.Point
		owners []int // the piece that named each
		labels []int
	}
	links := make([]tileLinks, len(s.tiles))
	for owner, piece := range pieces {
		for _, cell := range piece.Links {
			// On the plane, cells may be born in a tile that has none alive.
			if index, listed := s.indexOf(cell); listed {
				l := &links[index]
				l.cells, l.owners = append(l.cells, cell), append(l.owners, owner)
			}
		}
	}
	err := s.each(ctx, len(s.tiles), func(f *object.Finder, i int) {
		f.Open(s.world, s.tiles[i].Rect)
		links[i].labels = f.Label(links[i].cells)
	})
	clusters := object.NewSets(len(pieces))
	for _, l := range links {
		for i, label := range l.labels {
			clusters.Join(l.owners[i], l.owners[label])
		}
	}
	return clusters, err
}

// A division counts the islands of one piece.
type division struct {
	rows  []Row
	found []Region
	holds bool // each is an object
}

func (s *survey) divide(f *object.Finder, piece object.Piece) (d division) {
	var counts tally
	regionOf := s.world.regionOf
	d.holds = f.Divide(piece.Cell(), func(o object.Object) {
		if counts.add(o, regionOf); o.Kind.Code == s.options.Find && len(d.found) < MostFound {
			d.found = append(d.found, regionOf(o))
		}
	})
	d.rows = counts.rows
	return d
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
		return object.EdgeDependent.Code
	case whole.Period == 1:
		return "ov_s" + strconv.FormatInt(whole.Population, 10)
	}
	return "ov_p2"
}
