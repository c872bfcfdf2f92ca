package object

import (
	"cmp"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// Efforts count the live cells of all the generations that are stepped. A million take about 30 ms.
const (
	// UsualEffort is enough for all but the rarest objects that soups leave.
	UsualEffort = 1 << 15
	// lookAheadEffort is the least with which spaceships are followed to what they will hit.
	lookAheadEffort = 1 << 16
)

// A Group is some clusters that recur together, though they may not alone.
type Group struct {
	Clusters []plane.Point // each by its Home
	Objects  []Object
}

// An attempt is one way to choose the company of a restless cluster.
type attempt struct {
	reach int64 // from the box in which anything has happened; 0 for no company
	ships bool  // take in spaceships, which are more often just passing
	stay  bool  // look for an oscillator, though the cluster is a spaceship
}

// Parts of an object may lie some way apart, and meet only later. But the further
// an attempt reaches, the likelier it is to take in something that never recurs.
var attempts = []attempt{
	{reach: 0},
	{reach: linkDistance},
	{reach: 6},
	{reach: linkDistance, ships: true},
	{reach: 16, ships: true},
	{reach: linkDistance, ships: true, stay: true},
	widestAttempt,
}

var widestAttempt = attempt{reach: 256, ships: true}

// Grow looks for the objects of which the cluster with that live cell is made, or
// is a part. It finds none unless they are more than a brief run of the cluster shows.
// Whether it does depends on the effort, but not on how the pattern is placed or turned.
func (f *Finder) Grow(cell plane.Point, effort int) (group Group, found bool) {
	return f.grow(cell, effort, attempts)
}

// GrowWide is [Finder.Grow] with all of the effort spent on one very large group.
func (f *Finder) GrowWide(cell plane.Point, effort int) (group Group, found bool) {
	return f.grow(cell, effort, []attempt{widestAttempt})
}

func (f *Finder) grow(cell plane.Point, effort int, attempts []attempt) (group Group, found bool) {
	var best *trial
	for i, a := range attempts {
		if a.stay && effort < lookAheadEffort || a.reach > 16 && best != nil {
			continue
		}
		share := effort / min(2, len(attempts)-i) // what an attempt leaves is for the next
		t := &trial{Finder: f, attempt: a, effort: share}
		if t.run(cell, best) {
			best = t
		}
		f.unmark(0)
		effort -= share - max(t.effort, 0)
	}
	if best == nil {
		return Group{}, false
	}
	group = best.group()
	return group, len(group.Clusters) > 1 || best.members[0].behaviour.period == 0
}

// group drops the bystanders from a trial that has succeeded: the clusters that
// share no object with the first, directly or through others.
func (t *trial) group() (g Group) {
	owners := map[plane.Point]int{}
	for i, m := range t.members {
		for _, c := range m.cells {
			owners[c] = i
		}
	}
	found := t.found()
	joined, firstOwners := NewSets(len(t.members)), make([]int, len(found))
	for i, o := range found {
		firstOwners[i] = owners[sum(o.Shape[0], cornerOf(o.Box))]
		for _, c := range o.Shape {
			joined.Join(firstOwners[i], owners[sum(c, cornerOf(o.Box))])
		}
	}
	for i, m := range t.members {
		if joined.Find(i) == 0 {
			g.Clusters = append(g.Clusters, m.home)
		}
	}
	for i, o := range found {
		if joined.Find(firstOwners[i]) == 0 {
			g.Objects = append(g.Objects, o)
		}
	}
	return g
}

// Disjoint keeps the largest groups that share no cluster, and lists their clusters.
func Disjoint(groups []Group) (kept []Group, grouped map[plane.Point]bool) {
	if len(groups) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Clusters), len(a.Clusters)) })
	grouped = map[plane.Point]bool{}
	for _, g := range groups {
		if slices.ContainsFunc(g.Clusters, func(home plane.Point) bool { return grouped[home] }) {
			continue
		}
		kept = append(kept, g)
		for _, home := range g.Clusters {
			grouped[home] = true
		}
	}
	return kept, grouped
}
