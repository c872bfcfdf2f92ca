package object

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// mostColours is enough for any still life, by the four-colour theorem.
	mostColours = 4
	// mostTrials bounds a search for colours. What it cannot part stays one object.
	mostTrials = 1 << 18
)

// Separate returns the objects in any cells on the plane that recur with that period.
func (f *Finder) Separate(cells Shape, period int) []Object { return f.separate(nil, cells, period) }

// separate appends the objects in some cells, which recur within so many generations.
func (f *Finder) separate(objects []Object, cells Shape, limit int) []Object {
	s := f.stepper
	s.stoppedBirth = false
	period, move := s.Period(cells, limit)
	needsEdges := s.stoppedBirth
	if bounds := s.bounds; !needsEdges { // so that its parts are the same anywhere
		s.bounds = plane.Rect{}
		defer func() { s.bounds = bounds }()
	}
	phases := s.Phases(cells, period+1)
	if parts := cycleOf(phases).parts(s); len(parts) > 1 {
		for _, part := range parts {
			objects = f.separate(objects, part, period)
		}
		return objects
	}
	if needsEdges {
		return append(objects, objectOf(EdgeDependent, cells, move))
	}
	return append(objects, objectOf(f.kind(apgcode.Encode(phases[:period], move != plane.Point{}), period), cells, move))
}

// parts cuts the first phase into parts that each go alone as they do in company,
// if there are any. They may part further.
func (c *cycle) parts(s *Stepper) []Shape {
	cells := c.phases[0]
	islands := partition(cells, c.islands.Find)
	if len(islands) == 1 {
		return islands
	}
	gaps, colours := c.gaps(s), make([]int, len(cells))
	for i := range colours {
		colours[i] = i
	}
	if allStayDead(gaps, s, colours) {
		return islands
	}
	joined := slices.Clone(c.islands[:len(cells)])
	for _, g := range gaps {
		for _, island := range g.islands[1:g.count] {
			joined.Join(g.islands[0], island)
		}
	}
	if parts := partition(cells, joined.Find); len(parts) > 1 {
		return parts
	}
	search := newColouring(s, c.canonicalOrder(len(islands)), gaps, colours)
	for count := 2; count <= min(mostColours, len(islands)); count++ {
		if search.trials = mostTrials; search.extend(0, 0, count) {
			return partition(cells, func(i int) int { return colours[c.islands.Find(i)] })
		}
	}
	return nil
}

// canonicalOrder lists the islands as they come in the drawing that the apgcode has.
// Some clusters can be parted in several ways, and which is found must not depend
// on their phase or orientation.
func (c *cycle) canonicalOrder(islands int) (order []int) {
	_, t, turn := apgcode.Canonical(c.phases[:len(c.phases)-1])
	indices := make([]int, len(c.phases[t]))
	for i := range indices {
		indices[i] = i
	}
	slices.SortFunc(indices, func(i, j int) int { return turn.Apply(c.phases[t][i]).Compare(turn.Apply(c.phases[t][j])) })
	listed := make(map[int]bool, islands)
	for _, i := range indices {
		if island := c.islands.Find(c.first[t] + i); !listed[island] {
			listed[island], order = true, append(order, island)
		}
	}
	return order
}

// A colouring is a backtracking search for a way to share islands among colours.
type colouring struct {
	stepper *Stepper
	order   []int   // of the islands
	decided [][]gap // by each island in that order, with those before it
	colours []int   // of each island
	trials  int
}

func newColouring(s *Stepper, order []int, gaps []gap, colours []int) *colouring {
	c := &colouring{stepper: s, order: order, decided: make([][]gap, len(order)), colours: colours}
	places := make([]int, len(colours))
	for place, island := range order {
		places[island] = place
	}
	for _, g := range gaps {
		last := 0
		for _, island := range g.islands[:g.count] {
			last = max(last, places[island])
		}
		c.decided[last] = append(c.decided[last], g)
	}
	return c
}

// extend colours the islands from one place on, so that count colours are used in all.
func (c *colouring) extend(place, used, count int) bool {
	if place == len(c.order) {
		return used == count
	}
	for colour := min(used, count-1); colour >= 0 && c.trials > 0; colour-- {
		c.colours[c.order[place]] = colour
		c.trials--
		if allStayDead(c.decided[place], c.stepper, c.colours) && c.extend(place+1, max(used, colour+1), count) {
			return true
		}
	}
	return false
}

func allStayDead(gaps []gap, s *Stepper, colours []int) bool {
	return !slices.ContainsFunc(gaps, func(g gap) bool { return !g.staysDead(s, colours) })
}
