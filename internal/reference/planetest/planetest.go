// Package planetest makes planes for tests, and steps them with the naive stepper.
package planetest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/reference/ruletest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// Patterns for [Drawn].
const (
	Glider = ".o./..o/ooo"
	Acorn  = ".o...../...o.../oo..ooo"
	Gun    = "........................o/......................o.o/............oo......oo............oo/" +
		"...........o...o....oo............oo/oo........o.....o...oo/oo........o...o.oo....o.o/" +
		"..........o.....o.......o/...........o...o/............oo"
)

// Drawn returns a plane with a copy of a pattern at each corner. Slashes separate its rows.
func Drawn(pattern string, corners ...plane.Point) plane.Plane {
	b := plane.NewBuilder(0)
	for _, corner := range corners {
		for y, row := range strings.Split(pattern, "/") {
			for x, cell := range row {
				if cell == 'o' {
					b.Set(corner.X+int64(x), corner.Y+int64(y), true)
				}
			}
		}
	}
	return tiletest.Must(b.Plane())
}

// Soup returns a plane with random cells in a rectangle.
func Soup(area plane.Rect, density float64, seed uint64, r rule.Rule) plane.Plane {
	grid := (*cells.Grid)(tiletest.Soup(int(area.Width), int(area.Height), density, seed))
	grid.SetRule(r)
	return planeOf(grid, plane.Point{X: area.X, Y: area.Y})
}

// RandomRule returns a rule without B0: Life half of the time, and otherwise any.
func RandomRule(random *rand.Rand) rule.Rule {
	switch random.IntN(6) {
	case 0, 1:
		return rule.FromCounts(uint16(random.IntN(256))<<1, uint16(random.IntN(512)))
	case 2:
		for {
			if r := rule.FromTable(ruletest.Symmetric(random)); !r.HasB0() {
				return r
			}
		}
	}
	return rule.Life
}

// Step advances a plane on a torus so large that nothing reaches its edges. It also
// returns the population after each generation.
func Step(p plane.Plane, generations int64) (next plane.Plane, populations []int64) {
	box, margin := p.Box(), generations+1
	corner := plane.Point{X: box.X - margin, Y: box.Y - margin}
	grid := tiletest.Must(cells.NewWhole(int(box.Width+2*margin), int(box.Height+2*margin)))
	p.CopyTo(grid, corner)
	grid.SetRule(p.Rule)
	grid.SetGeneration(p.Generation)
	board := naive.From((*tile.Torus)(grid))
	for range generations {
		board.Step(1)
		populations = append(populations, board.Population())
	}
	board.CopyTo((*tile.Torus)(grid))
	return planeOf(grid, corner), populations
}

func planeOf(grid *cells.Grid, corner plane.Point) plane.Plane {
	b := plane.NewBuilder(0)
	b.AddGrid(corner, grid)
	p := tiletest.Must(b.Plane())
	p.Rule, p.Generation = grid.Rule(), grid.Generation()
	return p
}

// A Recorder wants the population in every Nth generation, and keeps them.
type Recorder struct {
	Every       int64
	Generations []int64
	Populations []int64
}

func (c *Recorder) Next(after int64) int64 { return after - after%c.Every + c.Every }

func (c *Recorder) Record(generation int64, population plane.Count) error {
	count, _ := population.Int64()
	c.Generations, c.Populations = append(c.Generations, generation), append(c.Populations, count)
	return nil
}

// Matches reports whether the recorder has exactly its share of some populations, the
// first of which follows a generation.
func (c *Recorder) Matches(after int64, populations []int64) bool {
	i := 0
	for generation := c.Next(after); generation <= after+int64(len(populations)); generation, i = c.Next(generation), i+1 {
		if i == len(c.Generations) || c.Generations[i] != generation || c.Populations[i] != populations[generation-after-1] {
			return false
		}
	}
	return i == len(c.Generations)
}

// LimitMemory lowers [memory.Limit] to some bytes, or a little more, until the test ends.
func LimitMemory(t testing.TB, bytes int64) {
	const many = 1 << 10 // a share that small is not cut to what an int holds
	memory.ShareAmong(many)
	memory.ShareAmong(int(memory.Limit() * many / bytes))
	t.Cleanup(func() { memory.ShareAmong(1) })
}
