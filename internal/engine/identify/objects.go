package identify

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// effortFor says how hard to look for objects with long periods. A population that is not
// level can have settled only if its period is too long for a series, as in a collection
// of oscillators. That is rare, so it is tried only at the first look, a few late ones and the last.
func (q *inquiry) effortFor(now plane.Plane, seen trend, isLast bool) int {
	switch look := len(q.looks) - 1; {
	case seen.isLevel() || isLast && !q.options.Hasty:
		return mostEffort
	case isLast:
		return hastyEffort
	case !q.options.Hasty && (look == 1 || look >= firstLateLook && look%lateLookEvery == 0):
		return int(min(now.Population().Float64()*now.Population().Float64(), mostEffort))
	}
	return 0
}

// objectsIn returns the objects that are all of some cells, if they will never meet.
func (q *inquiry) objectsIn(cells object.Shape, effort int) (objects []object.Object, found bool) {
	q.finder.Clear()
	q.finder.AddCells(cells)
	for share := 0; ; {
		objects = q.finder.Objects(share)
		restless := countRestless(objects)
		if !slices.ContainsFunc(objects, object.Object.IsUnsettled) {
			if int64(restless)*int64(len(objects)) <= mostPairs && q.stepper.Apart(objects) {
				return slices.Clone(objects), true
			} else if share >= object.UsualEffort {
				return nil, false
			}
		}
		more := effort / max(restless, 1)
		if share == 0 {
			more = min(more, object.UsualEffort)
		}
		if more <= 2*share {
			return nil, false
		}
		share = more
	}
}

// asObjects returns the ending of cells that are objects which will never meet, or nil.
func (q *inquiry) asObjects(generation int64, cells object.Shape, effort int) *ending {
	objects, found := q.objectsIn(cells, effort)
	if !found {
		return nil
	}
	backTo := func(p plane.Plane) []object.Object {
		earlier := make([]object.Object, len(objects))
		for i, o := range objects {
			earlier[i] = q.stepper.Later(o, p.Generation-generation)
		}
		return earlier
	}
	return &ending{
		holdsAt: func(p plane.Plane) (bool, error) {
			earlier := backTo(p)
			var cells object.Shape
			for _, o := range earlier {
				cells = append(cells, o.Cells()...)
			}
			slices.SortFunc(cells, plane.Point.Compare)
			return hasSoMany(p, cells) && slices.Equal(cells, cellsOf(p)) && q.stepper.Apart(earlier), nil
		},
		describe: func(p plane.Plane) Fate {
			earlier := backTo(p)
			period, move := commonCourse(earlier)
			return q.fateOf(p, earlier, period, move)
		},
	}
}

func countRestless(objects []object.Object) (count int) {
	for _, o := range objects {
		if o.Kind.Period != 1 && o.Kind.Period != 2 || o.Moves() {
			count++
		}
	}
	return count
}
