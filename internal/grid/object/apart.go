package object

import (
	"math"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	// Two objects are stepped through their closest approach only if it is this short, in generations.
	longestApproach = 1 << 12
	// Rounding is allowed for by some cells, and by a part of the distance from the origin.
	slack, farSlack = 0.5, 0x1p-49
)

// A course bounds where an object can be: at generation t, in a box that has moved by t times a velocity.
type course struct {
	Object
	low, high, velocity [2]float64 // along x and y
}

// Apart reports whether it can prove that objects, which must all have apgcodes, will
// go on for ever as they would alone. They must be all the objects of a pattern.
//
// Those that keep their distance were told apart by the finder, if they are near. So what
// is left is each spaceship's closest approach to the others, which is stepped if it is close.
func (s *Stepper) Apart(objects []Object) bool {
	courses := make([]course, len(objects))
	for i, o := range objects {
		courses[i] = s.courseOf(o)
	}
	for i := range courses {
		a := &courses[i]
		for j := 0; j < len(courses) && (a.Moves() || a.Kind.Period > 2); j++ {
			b := &courses[j]
			if i == j || j < i && (b.Moves() || b.Kind.Period > 2) {
				continue
			}
			if from, to := approach(a, b); from <= to && !s.passes(courses, a, b, from, to) {
				return false
			}
		}
	}
	return true
}

func (s *Stepper) courseOf(o Object) course {
	period := float64(o.Kind.Period)
	c := course{Object: o, velocity: [2]float64{float64(o.Move.X) / period, float64(o.Move.Y) / period}}
	c.low, c.high = [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for t, phase := range s.Phases(o.Shape, o.Kind.Period) {
		box := Shape(phase).Box()
		for axis, span := range [2][2]int64{{o.Box.X + box.X, box.Width}, {o.Box.Y + box.Y, box.Height}} {
			start := float64(span[0]) - float64(t)*c.velocity[axis]
			doubt := farSlack * math.Abs(start)
			c.low[axis], c.high[axis] = min(c.low[axis], start-doubt), max(c.high[axis], start+float64(span[1]-1)+doubt)
		}
	}
	return c
}

// approach returns the generations, from now on, in which two objects may be near enough to affect each other.
func approach(a, b *course) (from, to float64) {
	to = math.Inf(1)
	for axis := range 2 {
		// They are near while a's gain on b lies between these two.
		least, most := b.low[axis]-a.high[axis]-linkDistance-slack, b.high[axis]-a.low[axis]+linkDistance+slack
		if speed := a.velocity[axis] - b.velocity[axis]; speed != 0 {
			from, to = max(from, min(least/speed, most/speed)), min(to, max(least/speed, most/speed))
		} else if least > 0 || most < 0 {
			return 1, 0
		}
	}
	return from, to
}

// passes steps two objects through their approach, with all others that are near either
// of them then. If it has no end, they are stepped until they recur together.
func (s *Stepper) passes(all []course, a, b *course, from, to float64) bool {
	endless, company := math.IsInf(to, 1), []*course{a, b}
	common := 1 // period
	for i := range all {
		c := &all[i]
		isNear := func(other *course) bool {
			since, until := approach(c, other)
			return max(since, from) <= min(until, to) && (!endless || math.IsInf(until, 1))
		}
		if c != a && c != b {
			if !isNear(a) && !isNear(b) {
				continue
			}
			company = append(company, c)
		}
		common = min(lcm(common, c.Kind.Period), longestApproach+1)
	}
	if endless {
		to = from + float64(common)
	}
	if to-from > longestApproach || to > plane.Limit {
		return false
	}
	parts := make([]Shape, len(company))
	for i, c := range company {
		parts[i] = s.At(c.Object, int64(from))
	}
	return s.independent(parts, int(to-from)+2)
}

// Later is [Stepper.At], as an object.
func (s *Stepper) Later(o Object, generations int64) Object {
	return objectOf(o.Kind, s.At(o, generations), o.Move)
}

// At returns an object's cells so many generations on, or back.
func (s *Stepper) At(o Object, generations int64) Shape {
	period := int64(o.Kind.Period)
	phase := (generations%period + period) % period
	periods := (generations - phase) / period
	cells := o.Shape.moved(plane.Point{X: o.Box.X + periods*o.Move.X, Y: o.Box.Y + periods*o.Move.Y})
	for range phase {
		cells = s.Step(nil, cells)
	}
	return cells
}

func lcm(a, b int) int {
	divisor, rest := a, b
	for rest != 0 {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}
