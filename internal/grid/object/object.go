// Package object tells apart the still lifes, oscillators and spaceships of a
// pattern, under any isotropic rule without B0.
//
// A [Finder] works in three stages, each for fewer cells than the last:
//
//  1. It lays two generations on top of each other, and links the cells that could
//     affect one another. Each cluster of linked cells is looked up by its shape, and
//     a new shape is run alone for a few generations. That decides nearly all of ash.
//  2. Any cluster but a still life or an oscillator of period 2 is called restless. It
//     may be part of something larger, as a queen bee is of its shuttle. So it is grown
//     into a group: it is run for longer, with whatever comes within its reach, until
//     they all recur or the effort allowed is spent.
//  3. Whatever recurs is separated into the least parts that go alone as they do in
//     company. So two blocks side by side are two objects, and a beacon is one.
//
// An object is thus named only after its cells have been seen to recur. Nothing
// here says that a spaceship will not hit something later: [Stepper.Apart] does.
package object

import (
	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Kind is an object in any place, phase and orientation. A [Finder] has one for
// each code, so its kinds can be compared as pointers.
type Kind struct {
	Code   string // the apgcode
	Period int
	Index  int // counts from 0, in the order in which the finder met its kinds
}

// These kinds have no apgcode, and are the same for all finders.
var (
	// Unsettled is a cluster that was not seen to recur.
	Unsettled = &Kind{Code: "unsettled", Index: 0}
	// EdgeDependent recurs only because a dead edge stops a birth, or because it meets itself across a joined one.
	EdgeDependent = &Kind{Code: "edge_dependent", Index: 1}
)

// An Object is some cells of a pattern, and what they are.
type Object struct {
	Kind  *Kind
	Box   plane.Rect
	Shape Shape       // counted from the top left of the box, and shared: never change it
	Move  plane.Point // in one period
}

// Cells returns the object's cells where they are.
func (o Object) Cells() Shape { return o.Shape.moved(cornerOf(o.Box)) }

// Moves reports whether the object is a spaceship.
func (o Object) Moves() bool { return o.Move != plane.Point{} }

// IsUnsettled reports whether the cells were not seen to recur.
func (o Object) IsUnsettled() bool { return o.Kind == Unsettled }

func objectOf(kind *Kind, cells Shape, move plane.Point) Object {
	box := cells.Box()
	return Object{kind, box, cells.moved(plane.Point{X: -box.X, Y: -box.Y}), move}
}

// appendMoved appends objects, each moved by the same distance.
func appendMoved(to, objects []Object, by plane.Point) []Object {
	for _, o := range objects {
		o.Box.X, o.Box.Y = o.Box.X+by.X, o.Box.Y+by.Y
		to = append(to, o)
	}
	return to
}

// Check returns an error for a rule whose objects apgcodes cannot name.
func Check(r rule.Rule) error {
	if r.HasB0() {
		return exit.Inputf("the rule %s has B0, so empty space comes alive: objects need a rule without B0", r)
	}
	if !r.Table().Isotropic() {
		return exit.Inputf("the rule %s is not isotropic on the square grid, so a turned object behaves otherwise: objects need an isotropic rule", r)
	}
	return nil
}
