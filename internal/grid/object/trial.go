package object

import (
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// widestTrial bounds the sides of the box in which anything happens.
	widestTrial = 2048
	// longestAlone is the longest period of a cluster that is run with no regard to its company.
	longestAlone = 256
	// lookAhead is how far a spaceship is followed if it meets nothing, in generations.
	lookAhead = 1024
)

// A trial runs a restless cluster. Whenever the activity comes near other clusters,
// it takes them in and starts again, until they all recur.
type trial struct {
	*Finder
	attempt
	effort   int // what is left
	members  []member
	active   plane.Rect // where cells have differed from two generations before
	searched plane.Rect // for members

	// On success, the members' cells either recur or are objects that pass each other.
	start   Shape
	period  int
	move    plane.Point
	passers []Object
}

type member struct {
	cells     Shape
	home      plane.Point
	behaviour *behaviour
}

// run reports whether it has found more than the best trial so far, if there is one.
func (t *trial) run(cell plane.Point, best *trial) bool {
	if !t.takeIn(t.wordAt(cell)) || t.stay && !t.members[0].behaviour.moves {
		return false
	}
	if t.active = t.members[0].cells.Box(); best != nil {
		t.active = best.active
	}
	if !t.search() || t.reach > 0 && best != nil && !t.stay && !t.addsTo(best) {
		return false
	}
	for {
		t.start = t.start[:0]
		for _, m := range t.members {
			t.start = append(t.start, m.cells...)
		}
		count := len(t.members)
		if t.period, t.move = t.follow(ShapeOf(t.start)); t.period > 0 {
			return true
		} else if t.reach == 0 {
			t.passers = t.passing(t.start)
			return t.passers != nil
		} else if len(t.members) == count || t.effort <= 0 {
			return false
		}
	}
}

// found returns the objects of a trial that has succeeded.
func (t *trial) found() []Object {
	if t.period == 0 {
		return t.passers
	}
	box := t.start.Box()
	return appendMoved(nil, t.behaviourOfRecurring(t.start, box, t.period, t.move).objects, cornerOf(box))
}

// addsTo reports whether there is a member that could affect another trial's.
func (t *trial) addsTo(other *trial) bool {
	return slices.ContainsFunc(t.members, func(m member) bool {
		return (t.reach <= linkDistance || m.behaviour.restless()) && !other.has(m.home)
	})
}

func (t *trial) has(home plane.Point) bool {
	return slices.ContainsFunc(t.members, func(m member) bool { return m.home == home })
}

// follow steps the members until they recur. The period is 0 if they never will,
// if the effort is spent, or if there are new members.
func (t *trial) follow(start Shape) (period int, move plane.Point) {
	older, now, next, landmark := &t.trail[0], &t.trail[1], &t.trail[2], &t.trail[3]
	*now, *landmark = append((*now)[:0], start...), (*landmark)[:0]
	for generation, count := 1, len(t.members); t.effort > 0; generation++ {
		*next = t.stepper.Step(*next, *now)
		t.effort -= len(*next)
		if generation > 1 {
			t.active = Span(t.active, differenceBox(*next, *older))
			if !t.search() {
				t.effort = 0
			}
		}
		if len(t.members) > count || t.effort <= 0 || t.reach == 0 && generation > longestAlone {
			break
		}
		if move, same := next.MoveFrom(start); same && (!t.stay || move == plane.Point{}) {
			return generation, move
		}
		// Brent's method notices a cycle that the start is not on.
		if move, same := next.MoveFrom(*landmark); same && (!t.stay || move == plane.Point{} || generation > lookAhead) {
			break
		} else if generation&(generation-1) == 0 {
			*landmark = append((*landmark)[:0], *next...)
		}
		older, now, next = now, next, older
	}
	return 0, plane.Point{}
}

// search takes in the clusters that have come within reach. It reports whether the trial can go on.
func (t *trial) search() bool {
	area, old := grown(t.active, t.reach), t.searched
	if t.reach == 0 || area == old {
		return true
	}
	if max(area.Width, area.Height) > widestTrial {
		return false
	}
	if t.effort -= int(area.Width*area.Height-old.Width*old.Height) / 16; t.effort <= 0 {
		return false
	}
	if t.searched = area; old.IsEmpty() {
		return t.searchIn(area)
	}
	right, bottom := old.X+old.Width, old.Y+old.Height
	return t.searchIn(plane.Rect{X: area.X, Y: area.Y, Width: area.Width, Height: old.Y - area.Y}) &&
		t.searchIn(plane.Rect{X: area.X, Y: bottom, Width: area.Width, Height: area.Y + area.Height - bottom}) &&
		t.searchIn(plane.Rect{X: area.X, Y: old.Y, Width: old.X - area.X, Height: old.Height}) &&
		t.searchIn(plane.Rect{X: right, Y: old.Y, Width: area.X + area.Width - right, Height: old.Height})
}

func (t *trial) searchIn(r plane.Rect) bool {
	first := cornerAt(cornerOf(r))
	for top := first.Y; top < r.Y+r.Height && !r.IsEmpty(); top += side {
		for left := first.X; left < r.X+r.Width; left += side {
			q, columns := t.stepped(plane.Point{X: left, Y: top}), columnsIn(r, left)
			for y := int(max(r.Y-top, 0)); y < int(min(r.Y+r.Height-top, side)); y++ {
				for q.unmarked(inCluster, y)&columns != 0 {
					if !t.takeIn(word{q, y, q.unmarked(inCluster, y) & columns}) {
						t.effort = 0 // else what is left would depend on the order of the clusters, and so on how the pattern is turned
						return false
					}
				}
			}
		}
	}
	return true
}

// takeIn makes a cluster a member, unless it is a spaceship that the attempt
// ignores. It reports whether the trial can go on.
func (t *trial) takeIn(start word) bool {
	from := len(t.words)
	if !t.flood(inCluster, start, min(LargestCluster, t.effort/briefRun)) {
		t.effort = 0
		return false
	}
	words := t.words[from:]
	for _, w := range words {
		t.effort -= briefRun * bits.OnesCount64(w.bits)
	}
	m := member{cells: shapeOf(nil, words), behaviour: t.behaviourOf(words, boxOf(words))}
	if len(t.members) > 0 && m.behaviour.moves && !t.ships {
		return t.effort > 0
	}
	home, _, distinct := t.homeOf(m.cells)
	if m.home = home; t.has(home) {
		// A member again, seen round a small torus. That matters only if it is near.
		return m.cells.Box().Intersect(grown(t.active, linkDistance)).IsEmpty() && t.effort > 0
	}
	t.members = append(t.members, m)
	return distinct && t.effort > 0
}
