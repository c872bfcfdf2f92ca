package object

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

const (
	mostPassing = 128 // cells in the cluster
	passingTime = 32  // generations for which its parts must not affect each other
)

// passing finds the objects in a cluster that does not recur only because a small
// spaceship is going close by something else. For any other it returns nil.
func (f *Finder) passing(cells Shape) (objects []Object) {
	if len(cells) > mostPassing {
		return nil
	}
	var parts []Shape
	var rest Shape
	for _, piece := range f.touching(cells) {
		if _, move := f.stepper.Period(piece, briefRun); move != (plane.Point{}) {
			parts = append(parts, piece)
		} else {
			rest = append(rest, piece...)
		}
	}
	if len(parts) == 0 {
		return nil
	} else if len(rest) > 0 {
		if period, _ := f.stepper.Period(ShapeOf(rest), passingTime); period == 0 {
			return nil
		}
		parts = append(parts, rest)
	}
	if !f.stepper.independent(parts, passingTime) {
		return nil
	}
	for _, part := range parts {
		objects = f.separate(objects, part, passingTime)
	}
	return objects
}

// touching cuts cells into the pieces that touch when the next generation is laid over them.
func (f *Finder) touching(cells Shape) []Shape {
	both := ShapeOf(append(f.stepper.Step(nil, cells), cells...))
	pieces, live := NewSets(len(both)), window{cells: both}
	for i, c := range both {
		for neighbour := range live.around(c) {
			pieces.Join(i, neighbour)
		}
	}
	return partition(cells, func(i int) int {
		i, _ = both.find(cells[i])
		return pieces.Find(i)
	})
}

// independent reports whether parts go together as they do alone, for so many generations.
func (s *Stepper) independent(parts []Shape, generations int) bool {
	parts = slices.Clone(parts)
	together := ShapeOf(slices.Concat(parts...))
	for range generations {
		for i, part := range parts {
			parts[i] = s.Step(nil, part)
		}
		alone := slices.Concat(parts...)
		slices.SortFunc(alone, plane.Point.Compare)
		if together = s.Step(nil, together); !slices.Equal(together, alone) {
			return false
		}
	}
	return true
}
