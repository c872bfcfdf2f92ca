// Package census counts the objects of a whole grid or plane, on all cores.
//
// The pattern is cut into tiles, and only read. A worker holds one tile at a time,
// with as much of its surroundings as it needs. There are up to three rounds:
//
//  1. Each tile counts the clusters whose first cell it has.
//  2. The restless clusters share an effort in looking for larger objects. Tiles that
//     lose clusters to those are counted again. The largest that is left has a second try.
//  3. Clusters too large to hold are joined up from their pieces in each tile. If
//     one is nothing but small objects side by side, those are counted.
//
// Nothing that is counted depends on where the tiles' sides fall, or on the workers.
package census

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// MostFound bounds [Census.Found].
const MostFound = 1000

// A Census says what a pattern is made of. Every live cell is in exactly one of its rows.
type Census struct {
	Objects       []Row // commonest first
	Unsettled     Row   // clusters that were not seen to recur
	EdgeDependent Row   // those that recur only because of the grid's edges, and so have no apgcode
	Found         []Region
}

// Rows returns the objects, and then whichever of the other two rows count anything.
func (c *Census) Rows() []Row { return slices.Concat(c.Objects, c.Unnamed()) }

// Unnamed returns the rows that have no apgcode, if they count anything.
func (c *Census) Unnamed() []Row {
	return slices.DeleteFunc([]Row{c.Unsettled, c.EdgeDependent}, func(r Row) bool { return r.Count == 0 })
}

// Population adds up the cells of all the rows.
func (c *Census) Population() (population int64) {
	for _, row := range c.Rows() {
		population += row.Cells
	}
	return population
}

// Options adjust a census. The zero value suits most.
type Options struct {
	Workers int    // by default, and at most, GOMAXPROCS
	Find    string // the code of the row whose places are to be in [Census.Found]
	Hasty   bool   // for one of many small grids: do not look long for large oscillators

	// Progress, if set, is called by the workers with the share of the first round that is done.
	Progress func(share float64)
}

// A Taker takes one census after another under one rule, and remembers the shapes that it meets.
type Taker struct {
	rule    rule.Rule
	options Options
	finders []*object.Finder // one for each worker that has been needed
}

// New returns a taker, or the error of [object.Check].
func New(r rule.Rule, options Options) (*Taker, error) {
	options.Workers = min(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	return &Taker{rule: r, options: options}, object.Check(r)
}

// Grid takes the census of a whole grid.
func (t *Taker) Grid(ctx context.Context, grid *cells.Grid) (*Census, error) {
	world := gridWorld{grid}
	tiles, err := world.tiles()
	if err != nil {
		return nil, err
	}
	return t.take(ctx, world, tiles)
}

// Plane takes the census of a pattern on the plane.
func (t *Taker) Plane(ctx context.Context, p plane.Plane) (*Census, error) {
	world := planeWorld{p}
	tiles, err := world.tiles()
	if err != nil {
		return nil, err
	}
	return t.take(ctx, world, tiles)
}

// A survey is one census in the taking.
type survey struct {
	*Taker
	world   world
	tiles   []tile // in reading order
	groups  []object.Group
	grouped map[plane.Point]bool // their clusters
	others  findings             // what no one tile counts
}

func (t *Taker) take(ctx context.Context, w world, tiles []tile) (*Census, error) {
	s := &survey{Taker: t, world: w, tiles: tiles}
	err := s.each(ctx, len(tiles), func(f *object.Finder, i int) {
		if s.count(f, &tiles[i]); t.options.Progress != nil {
			t.options.Progress(float64(i+1) / float64(len(tiles)))
		}
	})
	if err != nil {
		return nil, err
	}
	if err := s.growGroups(ctx); err != nil {
		return nil, err
	}
	for _, g := range s.groups {
		for _, o := range g.Objects {
			s.addOther(o.Kind.Code, int64(len(o.Shape)), w.regionOf(o))
		}
	}
	if err := s.countPieces(ctx); err != nil {
		return nil, err
	}
	return s.sum(), nil
}

// each shares some tasks among the workers.
func (s *survey) each(ctx context.Context, tasks int, do func(f *object.Finder, task int)) error {
	var taken atomic.Int64
	var workers errgroup.Group
	for worker := range min(s.options.Workers, tasks) {
		if worker == len(s.finders) {
			f, err := object.NewFinder(s.rule)
			if err != nil {
				return cmp.Or(workers.Wait(), err)
			}
			s.finders = append(s.finders, f)
		}
		f := s.finders[worker]
		workers.Go(func() error {
			for task := taken.Add(1); task <= int64(tasks) && ctx.Err() == nil; task = taken.Add(1) {
				do(f, int(task-1))
			}
			return ctx.Err()
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

func (s *survey) sum() *Census {
	var all findings
	for i := range s.tiles {
		all.addRows(s.tiles[i].rows...)
		all.addRows(s.tiles[i].enclosed...)
	}
	all.addRows(slices.Collect(maps.Values(s.others.rows))...)
	rows := all.rows
	c := &Census{Unsettled: rows[object.Unsettled.Code], EdgeDependent: rows[object.EdgeDependent.Code], Found: s.find()}
	delete(rows, object.Unsettled.Code)
	delete(rows, object.EdgeDependent.Code)
	c.Objects = slices.AppendSeq(make([]Row, 0, len(rows)), maps.Values(rows))
	Rank(s.rule, c.Objects)
	return c
}

// find lists the places of the code that is wanted, by reading again the first tiles that have it.
func (s *survey) find() []Region {
	var all findings
	isWanted := func(r Row) bool { return r.Code == s.options.Find }
	for i := 0; i < len(s.tiles) && len(all.found) < MostFound; i++ {
		t := &s.tiles[i]
		if !slices.ContainsFunc(t.rows, isWanted) && !slices.ContainsFunc(t.enclosed, isWanted) {
			continue
		}
		pieces := s.scan(s.finders[0], t, func(c object.Cluster) {
			for _, o := range c.Objects {
				if o.Kind.Code == s.options.Find {
					all.addFound(s.world.regionOf(o))
				}
			}
		})
		enclosed, _ := s.countEnclosed(s.finders[0], t, pieces)
		all.addFound(enclosed.found...)
	}
	all.addFound(s.others.found...)
	return all.found
}
