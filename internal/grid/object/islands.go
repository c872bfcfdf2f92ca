package object

import (
	"iter"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// spreader gives every cell that is alive or has a live neighbour. It keeps no state.
var spreader = NewStepper(rule.TableOf(func(n rule.Neighbourhood) bool { return n != 0 }))

// A cycle is one period of something that recurs, cut into islands: cells are on one
// island if they touch in one generation or in successive ones. Islands can then
// affect each other in only one way, by keeping a dead cell between them dead.
type cycle struct {
	phases  [][]plane.Point // the last is the first again, perhaps moved
	first   []int           // the number of each phase's first cell
	islands Sets            // of those numbers; an island is known by a cell of phase 0
}

func cycleOf(phases [][]plane.Point) *cycle {
	c, count := &cycle{phases: phases}, 0
	for _, phase := range phases[:len(phases)-1] {
		c.first, count = append(c.first, count), count+len(phase)
	}
	c.first, c.islands = append(c.first, 0), NewSets(count)
	for t := range len(phases) - 1 {
		for _, later := range [2]int{t, t + 1} {
			earlier := window{cells: phases[t]}
			for i, cell := range phases[later] {
				for neighbour := range earlier.around(cell) {
					c.islands.Join(c.first[later]+i, c.first[t]+neighbour)
				}
			}
		}
	}
	return c
}

// A window finds the live cells round one place after another, in reading order.
type window struct {
	cells Shape
	rows  [3]int // the index at which each row of the last neighbourhood starts
}

// around yields the live cells of a neighbourhood: their indices, and their bits.
func (w *window) around(centre plane.Point) iter.Seq2[int, rule.Neighbourhood] {
	return func(yield func(int, rule.Neighbourhood) bool) {
		for row := range int64(3) {
			cells, west := w.cells, plane.Point{X: centre.X - 1, Y: centre.Y - 1 + row}
			for w.rows[row] < len(cells) && cells[w.rows[row]].Compare(west) < 0 {
				w.rows[row]++
			}
			for i := w.rows[row]; i < len(cells) && cells[i].Y == west.Y && cells[i].X <= west.X+2; i++ {
				if !yield(i, rule.NorthWest>>(3*row+cells[i].X-west.X)) {
					return
				}
			}
		}
	}
}

// A gap is a dead cell between islands, which some of them would bring to life
// without the others. At most four islands fit round a cell without touching.
type gap struct {
	count      int
	islands    [4]int
	neighbours [4]rule.Neighbourhood // each island's cells
}

// gaps lists the distinct gaps of a whole period.
func (c *cycle) gaps(s *Stepper) (gaps []gap) {
	known := map[gap]bool{}
	var places Shape
	for t, phase := range c.phases[:len(c.phases)-1] {
		places = spreader.Step(places, phase)
		live := window{cells: phase}
		for _, place := range places {
			var g gap
			for i, bit := range live.around(place) {
				g.add(c.islands.Find(c.first[t]+i), bit)
			}
			if g.count > 1 && s.mayLive(place) && !known[g] && g.matters(s) {
				known[g], gaps = true, append(gaps, g)
			}
		}
	}
	return gaps
}

func (g *gap) add(island int, bit rule.Neighbourhood) {
	i := 0
	for i < g.count && g.islands[i] != island {
		i++
	}
	g.islands[i], g.neighbours[i], g.count = island, g.neighbours[i]|bit, max(g.count, i+1)
}

// matters reports whether any choice of the islands would cause a birth.
func (g *gap) matters(s *Stepper) bool {
	for choice := range 1 << g.count {
		var n rule.Neighbourhood
		for i, own := range g.neighbours {
			n |= own * rule.Neighbourhood(choice>>i&1)
		}
		if s.next[n] {
			return true
		}
	}
	return false
}

// staysDead reports whether the cell stays dead when each colour of islands is alone.
func (g *gap) staysDead(s *Stepper, colours []int) bool {
	for _, island := range g.islands[:g.count] {
		var n rule.Neighbourhood
		for i, other := range g.islands[:g.count] {
			if colours[other] == colours[island] {
				n |= g.neighbours[i]
			}
		}
		if s.next[n] {
			return false
		}
	}
	return true
}
