package census

import (
	"maps"
	"slices"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	tileLevel = 10
	tileSide  = 1 << tileLevel

	// A tile with more restless clusters than this finds them again, to save memory.
	mostRestless = 64

	// bytesPerTile is about what a tile's results take, with the garbage that comes of them.
	bytesPerTile = 1 << 10
)

type tile struct {
	plane.Rect
	rows     []Row
	enclosed []Row          // the clusters that came in pieces, all in this tile
	pieces   []object.Piece // of those that go on in other tiles
	restless int64          // clusters
	starts   []plane.Point  // a cell of each of the first few
	largest  largest
}

// mostTiles returns how many tiles a census has the memory for.
func mostTiles() int64 { return memory.ForEngine(0) / bytesPerTile }

// Findings are a row for each code, and the first places of the code that is wanted.
type findings struct {
	rows  map[string]Row
	found []Region
}

func (f *findings) addRows(rows ...Row) {
	if f.rows == nil {
		f.rows = map[string]Row{}
	}
	for _, more := range rows {
		if row, known := f.rows[more.Code]; known {
			more.Count, more.Cells, more.First = row.Count+more.Count, row.Cells+more.Cells, row.First
		}
		f.rows[more.Code] = more
	}
}

func (f *findings) addFound(regions ...Region) {
	f.found = append(f.found, regions[:min(len(regions), MostFound-len(f.found))]...)
}

// addOther counts an object, or an unsettled cluster, that may lie in several tiles.
func (s *survey) addOther(code string, cells int64, region Region) {
	s.others.addRows(Row{Code: code, Count: 1, Cells: cells, First: region})
	if code == s.options.Find {
		s.others.addFound(region)
	}
}

// indexOf finds the tile that has a cell.
func (s *survey) indexOf(cell plane.Point) (index int, found bool) {
	return slices.BinarySearchFunc(s.tiles, tileCorner(cell), func(t tile, corner plane.Point) int {
		return plane.Point{X: t.X, Y: t.Y}.Compare(corner)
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
	t.restless, t.starts, t.largest = 0, nil, largest{}
	regionOf := s.world.regionOf
	pieces := s.scan(f, t, func(c object.Cluster) {
		for _, o := range c.Objects {
			counts.add(o, regionOf)
		}
		if c.Restless {
			if t.restless++; t.restless <= mostRestless {
				t.starts = append(t.starts, c.Home)
			}
			if o := &c.Objects[0]; o.IsUnsettled() {
				t.largest.add(len(o.Shape), c.Home)
			}
		}
	})
	enclosed, rest := s.countEnclosed(f, t, pieces)
	t.rows, t.enclosed, t.pieces = counts.rows, slices.Collect(maps.Values(enclosed.rows)), rest
}
