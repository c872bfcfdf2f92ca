package census

import (
	"context"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	tileLevel = 10
	tileSide  = 1 << tileLevel

	// The restless clusters share an effort that follows the settled cells, so that a
	// boiling grid takes little time. A share below the least would find next to nothing.
	leastEffort   = 1 << 11
	effortPerCell = 16
	spareEffort   = 1 << 24
	hastyEffort   = 1 << 18

	// A tile with more restless clusters than this finds them again, to save memory.
	mostSeeds = 64
)

type tile struct {
	plane.Rect
	rows     []Row
	pieces   []object.Piece
	restless int64         // clusters
	seeds    []plane.Point // a cell of each of the first few
}

// A sighting is an object, or an unsettled cluster, that may lie in several tiles.
type sighting struct {
	code   string
	cells  int64
	region Region
}

// indexOf finds the tile that has a cell.
func (s *survey) indexOf(cell plane.Point) (index int, found bool) {
	return slices.BinarySearchFunc(s.tiles, tileCorner(cell), func(t tile, corner plane.Point) int {
		return object.ReadingOrder(plane.Point{X: t.X, Y: t.Y}, corner)
	})
}

func tileCorner(cell plane.Point) plane.Point {
	return plane.Point{X: cell.X &^ (tileSide - 1), Y: cell.Y &^ (tileSide - 1)}
}

// scan visits a tile's clusters, but for those in groups.
func (s *survey) scan(f *object.Finder, t *tile, visit func(object.Cluster)) []object.Piece {
	f.Open(s.world, t.Rect)
	return f.Scan(func(c object.Cluster) {
		if !s.grouped[c.Home] {
			visit(c)
		}
	})
}

func (s *survey) count(f *object.Finder, t *tile) {
	var counts tally
	regionOf := s.world.regionOf
	t.pieces = s.scan(f, t, func(c object.Cluster) {
		for _, o := range c.Objects {
			counts.add(o, regionOf)
		}
		if c.Restless {
			if t.restless++; t.restless <= mostSeeds {
				t.seeds = append(t.seeds, c.Home)
			}
		}
	})
	t.rows = counts.rows
}

// growGroups looks for the objects that a glance at each cluster has missed.
func (s *survey) growGroups(ctx context.Context) error {
	effort, found := s.effort(), make([][]object.Group, len(s.tiles))
	if effort < leastEffort {
		return nil
	}
	err := s.each(ctx, len(s.tiles), func(f *object.Finder, i int) { found[i] = s.grow(ctx, f, &s.tiles[i], effort) })
	if err != nil {
		return err
	}
	var groups []object.Group
	groups, s.grouped = object.Disjoint(slices.Concat(found...))
	var losers []int
	for _, g := range groups {
		for _, o := range g.Objects {
			s.others = append(s.others, sighting{o.Kind.Code, int64(len(o.Shape)), s.world.regionOf(o)})
		}
		for _, home := range g.Clusters {
			index, _ := s.indexOf(home)
			losers = append(losers, index)
		}
	}
	slices.Sort(losers)
	losers = slices.Compact(losers)
	return s.each(ctx, len(losers), func(f *object.Finder, i int) { s.count(f, &s.tiles[losers[i]]) })
}

// effort returns each restless cluster's share.
func (s *survey) effort() int {
	var effort, restless int64 = spareEffort, 0
	if s.options.Hasty {
		effort = hastyEffort
	}
	for i := range s.tiles {
		restless += s.tiles[i].restless
		for _, row := range s.tiles[i].rows {
			if row.Code != object.Unsettled.Code {
				effort += effortPerCell * row.Cells
			}
		}
	}
	return int(min(effort/max(restless, 1), spareEffort))
}

func (s *survey) grow(ctx context.Context, f *object.Finder, t *tile, effort int) (groups []object.Group) {
	seeds := t.seeds
	if t.restless > mostSeeds {
		seeds = nil
		s.scan(f, t, func(c object.Cluster) {
			if c.Restless {
				seeds = append(seeds, c.Home)
			}
		})
	}
	for i := 0; i < len(seeds) && ctx.Err() == nil; i++ {
		if i == 0 || f.Crowded() {
			f.Open(s.world, t.Rect)
		}
		if group, found := f.Grow(seeds[i], effort); found {
			groups = append(groups, group)
		}
	}
	return groups
}
