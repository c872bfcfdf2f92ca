package ash

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/object"
)

// mostKinds is how many a finder may remember, in a search that keeps meeting new ones.
const mostKinds = 1 << 16

// censusAsleep names the objects of a soup that has not changed since some step, and whose flights have left.
func (r *Runner) censusAsleep(s *soup, since int) Result {
	r.loadFinder(s)
	objects := r.finder.Objects(0)
	if slices.ContainsFunc(objects, func(o object.Object) bool { return o.IsUnsettled() || o.Kind.Period > 2 }) {
		if objects = r.finder.Objects(object.UsualEffort); slices.ContainsFunc(objects, object.Object.IsUnsettled) {
			return Result{Outcome: Unfinished}
		}
	}
	return r.settled(since, objects, s.flights)
}

// censusAwake names the objects of a soup if they can be proved never to meet. Otherwise it runs on.
func (r *Runner) censusAwake(s *soup) Result {
	r.loadFinder(s)
	for _, f := range s.flights {
		var rows [shipSide]uint64
		for y := range rows {
			rows[y] = f.row(y)
		}
		corner := f.cornerAt(s.steps)
		r.finder.AddRows(int64(corner.x), int64(corner.y), rows[:])
	}
	objects := r.finder.Objects(object.UsualEffort)
	if slices.ContainsFunc(objects, object.Object.IsUnsettled) || !r.stepper.Apart(objects) {
		return Result{}
	}
	return r.settled(s.steps, objects, nil)
}

// loadFinder gives the finder the arena's cells.
func (r *Runner) loadFinder(s *soup) {
	r.finder.Clear()
	for x, y := range s.used.all() {
		if block := &s.cells()[x].Blocks[y]; !block.IsEmpty() {
			var rows [side]uint64
			for i, pair := range block {
				rows[2*i], rows[2*i+1] = uint64(uint32(pair)), pair>>32
			}
			r.finder.AddRows(int64(x*side-firstBit), int64(y*side), rows[:])
		}
	}
}

func (r *Runner) settled(step int, objects []object.Object, flights []flight) Result {
	r.codes = r.codes[:0]
	for _, o := range objects {
		if r.codes = append(r.codes, o.Kind.Code); o.Kind.Index > mostKinds {
			r.finder, _ = object.NewFinder(r.rule) // New has checked the rule
		}
	}
	for _, f := range flights {
		r.codes = append(r.codes, f.codes...)
	}
	return Result{Outcome: Settled, By: int64(step) * stepLength, Codes: r.codes}
}
