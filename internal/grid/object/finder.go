package object

import (
	"math"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Finder finds objects, and remembers the shapes that it has met. What it finds
// never depends on what it remembers. Each worker needs its own.
type Finder struct {
	sheet
	stepper    *Stepper
	kinds      map[string]*Kind
	small      map[uint64]*behaviour // of shapes that fit in 8x8 cells
	large      map[string]*behaviour // of any that recur
	remembered int                   // the cells of all those shapes

	// Buffers.
	cells    Shape
	key      []byte
	objects  []Object
	clusters []placedCluster
	trail    [4]Shape
}

// A placedCluster is a cluster of the cells that were added, and where it lies.
type placedCluster struct {
	start     word
	box       plane.Rect
	behaviour *behaviour
}

// NewFinder returns a finder with an empty pattern, or the error of [Check].
func NewFinder(r rule.Rule) (*Finder, error) {
	if err := Check(r); err != nil {
		return nil, err
	}
	table := r.Table()
	return &Finder{
		sheet:   sheet{rule: squareRuleOf(table), corners: table.Next(rule.NorthWest | rule.SouthEast), index: map[plane.Point]*square{}},
		stepper: NewStepper(table),
		kinds:   map[string]*Kind{Unsettled.Code: Unsettled, EdgeDependent.Code: EdgeDependent},
		small:   map[uint64]*behaviour{},
		large:   map[string]*behaviour{},
	}, nil
}

func (f *Finder) kind(code string, period int) *Kind {
	if f.kinds[code] == nil {
		f.kinds[code] = &Kind{code, period, len(f.kinds)}
	}
	return f.kinds[code]
}

// Clear starts on a new pattern on the plane, with no live cells.
func (f *Finder) Clear() { f.Open(nil, plane.Rect{}) }

// AddRows makes the cell (x+i, y+j) alive if bit i of rows[j] is set.
func (f *Finder) AddRows(x, y int64, rows []uint64) {
	for len(rows) > 0 {
		corner := cornerAt(plane.Point{X: x, Y: y})
		top, shift := int(y-corner.Y), uint(x-corner.X)
		part := rows[:min(len(rows), side-top)]
		var columns uint64
		for _, row := range part {
			columns |= row
		}
		if columns<<shift != 0 {
			to := f.load(corner).cells[top:]
			for j, row := range part {
				to[j] |= row << shift
			}
		}
		if columns>>(side-shift) != 0 {
			to := f.load(plane.Point{X: corner.X + side, Y: corner.Y}).cells[top:]
			for j, row := range part {
				to[j] |= row >> (side - shift)
			}
		}
		rows, y = rows[len(part):], y+int64(len(part))
	}
}

// AddCells makes some cells alive.
func (f *Finder) AddCells(cells []plane.Point) {
	for _, c := range cells {
		f.load(cornerAt(c)).cells[c.Y&(side-1)] |= 1 << (c.X & (side - 1))
	}
}

// Objects shares all the cells that were added since [Finder.Clear] among objects,
// some perhaps [Unsettled]. The effort is as for [Finder.Grow], for each restless
// cluster; with none, only clusters that recur alone within 4 generations are named.
// It may be called again with more effort, which overwrites the last result.
func (f *Finder) Objects(effort int) []Object {
	f.objects, f.clusters = f.objects[:0], f.clusters[:0]
	for _, q := range f.squares { // not those that floods add, which are empty
		if q.cells == blank {
			continue
		}
		f.stepped(q.corner)
		for y := range side {
			for left := q.cells[y] &^ q.marks[inCluster][y]; left != 0; left &^= q.marks[inCluster][y] {
				start, from := word{q, y, left}, len(f.words)
				f.flood(inCluster, start, math.MaxInt)
				box := boxOf(f.words[from:])
				f.clusters = append(f.clusters, placedCluster{start, box, f.behaviourOf(f.words[from:], box)})
			}
		}
	}
	f.unmark(0)

	var groups []Group
	for _, c := range f.clusters {
		if effort > 0 && c.behaviour.isWorthGrowing() && !(c.behaviour.isGlider() && effort < lookAheadEffort) {
			if group, found := f.Grow(c.start.first(), effort); found {
				groups = append(groups, group)
			}
		}
	}
	groups, grouped := Disjoint(groups)
	for _, g := range groups {
		f.objects = append(f.objects, g.Objects...)
	}
	for _, c := range f.clusters {
		if len(groups) == 0 || !grouped[sum(c.behaviour.first, cornerOf(c.box))] {
			f.objects = appendMoved(f.objects, c.behaviour.objects, cornerOf(c.box))
		}
	}
	return f.objects
}

// isGlider reports whether the cells are a spaceship too small to have sparks.
func (b *behaviour) isGlider() bool {
	return b.moves && len(b.objects) == 1 && len(b.objects[0].Shape) <= 5
}
