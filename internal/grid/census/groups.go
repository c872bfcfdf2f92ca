package census

import (
	"cmp"
	"context"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// The restless clusters share an effort that follows the settled cells, so that a
	// boiling grid takes little time. A share below the least would find next to nothing.
	leastEffort   = 1 << 11
	effortPerCell = 16
	// They have some more to spare, so that a small pattern is looked at closely.
	sparePerCell, mostSpare, hastySpare = 1 << 15, 1 << 24, 1 << 18

	// mostTied clusters can share the effort for one very large object.
	mostTied = 16
)

// largest lists the unsettled clusters with the most cells, up to one more than mostTied.
type largest struct {
	cells int
	homes []plane.Point
}

func (l *largest) add(cells int, homes ...plane.Point) {
	if cells > l.cells {
		l.cells, l.homes = cells, nil
	}
	if cells == l.cells && len(l.homes) <= mostTied {
		l.homes = append(l.homes, homes...)
	}
}

// growGroups looks for the objects that a brief run of each cluster has missed.
func (s *survey) growGroups(ctx context.Context) error {
	spare, effort := s.efforts()
	found := make([][]object.Group, len(s.tiles))
	if effort < leastEffort {
		return nil
	}
	if err := s.each(ctx, len(s.tiles), func(f *object.Finder, i int) { found[i] = s.grow(ctx, f, &s.tiles[i], effort) }); err != nil {
		return err
	}
	if err := s.adopt(ctx, slices.Concat(found...)); err != nil {
		return err
	}

	// The many clusters of one large object have each had too small a share.
	var all largest
	for i := range s.tiles {
		all.add(s.tiles[i].largest.cells, s.tiles[i].largest.homes...)
	}
	if len(all.homes) > mostTied {
		return nil
	}
	found = make([][]object.Group, len(all.homes))
	err := s.each(ctx, len(all.homes), func(f *object.Finder, i int) {
		f.Open(s.world, plane.Rect{})
		if group, ok := f.GrowWide(all.homes[i], spare/min(len(all.homes), 2)); ok {
			found[i] = []object.Group{group}
		}
	})
	return cmp.Or(err, s.adopt(ctx, slices.Concat(found...)))
}

// adopt keeps the largest of all the groups so far, and counts again the tiles that this may change.
func (s *survey) adopt(ctx context.Context, groups []object.Group) error {
	if len(groups) == 0 {
		return nil
	}
	groups = append(s.groups, groups...)
	var changed []int
	for _, g := range groups {
		for _, home := range g.Clusters {
			index, _ := s.indexOf(home)
			changed = append(changed, index)
		}
	}
	slices.Sort(changed)
	changed = slices.Compact(changed)
	s.groups, s.grouped = object.Disjoint(groups)
	return s.each(ctx, len(changed), func(f *object.Finder, i int) { s.count(f, &s.tiles[changed[i]]) })
}

// efforts returns the effort that is to spare, and each restless cluster's share of all.
func (s *survey) efforts() (spare, share int) {
	var population, settled, restless int64
	for i := range s.tiles {
		restless += s.tiles[i].restless
		for _, row := range s.tiles[i].rows {
			if population += row.Cells; row.Code != object.Unsettled.Code {
				settled += row.Cells
			}
		}
	}
	if spare = int(min(mostSpare, sparePerCell*population)); s.options.Hasty {
		spare = min(spare, hastySpare)
	}
	return spare, int(min((int64(spare)+effortPerCell*settled)/max(restless, 1), mostSpare))
}

func (s *survey) grow(ctx context.Context, f *object.Finder, t *tile, effort int) (groups []object.Group) {
	starts := t.starts
	if t.restless > mostRestless {
		starts = nil
		s.scan(f, t, func(c object.Cluster) {
			if c.Restless {
				starts = append(starts, c.Home)
			}
		})
	}
	for i := 0; i < len(starts) && ctx.Err() == nil; i++ {
		if i == 0 || f.Crowded() {
			f.Open(s.world, t.Rect)
		}
		if group, found := f.Grow(starts[i], effort); found {
			groups = append(groups, group)
		}
	}
	return groups
}
