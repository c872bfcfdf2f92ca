package plane

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// bytesPerNode allows for a node, its part of an index, and room for both to grow.
const bytesPerNode = 64

// An Assembler makes a plane from the bottom up, as a Macrocell file lists it. Its
// first error sticks: later nodes are empty, and [Assembler.Plane] returns it.
type Assembler struct {
	store                  store
	twigIndex, branchIndex index
	limit                  int64
	err                    error
}

// NewAssembler returns an assembler that may use so many bytes, or for 0 half of
// what the process may.
func NewAssembler(limit int64) *Assembler {
	return &Assembler{
		store: store{twigs: make([][4]uint64, 1), branches: make([]branch, 1)},
		limit: cmp.Or(limit, memory.Limit()/2),
	}
}

// Err returns the first error, which matches [ErrMemory] or [ErrRange].
func (a *Assembler) Err() error { return a.err }

func (a *Assembler) size() int { return len(a.store.twigs) + len(a.store.branches) }

// Join returns the node with these quadrants, in reading order. They must have one
// level, and be leaves, empty, or from this assembler. A level may pass [MaxLevel],
// up to 255, as long as the plane's cells are in range.
func (a *Assembler) Join(quadrants [4]Node) Node {
	level := quadrants[0].level + 1
	var values [4]uint64
	for i, q := range quadrants {
		if q.level+1 != level || level <= LeafLevel || q.store != nil && q.store != &a.store {
			panic("plane: these nodes cannot be joined")
		}
		values[i] = q.value
	}
	if a.err == nil && int64(a.size()) > min(a.limit/bytesPerNode, math.MaxInt32) {
		a.err = fmt.Errorf("%w: its distinct squares need more than %s", ErrMemory, humanize.IBytes(uint64(a.limit)))
	}
	switch {
	case values == [4]uint64{} || a.err != nil:
		return Node{level: level}
	case level == twigLevel:
		return a.store.node(level, a.twig(values))
	}
	return a.store.node(level, a.branch(quadrants))
}

var seed = maphash.MakeSeed()

func (a *Assembler) twig(leaves [4]uint64) uint32 {
	twigs := &a.store.twigs
	found := a.twigIndex.findOrAdd(maphash.Comparable(seed, leaves), func(i uint32) bool { return (*twigs)[i] == leaves })
	if int(found) == len(*twigs) {
		*twigs = append(*twigs, leaves)
	}
	return found
}

func (a *Assembler) branch(quadrants [4]Node) uint32 {
	var b branch
	for i, q := range quadrants {
		b.quadrants[i], b.population = uint32(q.value), b.population.Add(q.Population())
	}
	// Twigs and branches are numbered apart, so equal numbers at two levels are
	// different nodes. The level is part of what the index compares.
	hash := maphash.Comparable(seed, b.quadrants)&^0xff | uint64(quadrants[0].level)
	branches := &a.store.branches
	found := a.branchIndex.findOrAdd(hash, func(i uint32) bool { return (*branches)[i].quadrants == b.quadrants })
	if int(found) == len(*branches) {
		*branches = append(*branches, b)
	}
	return found
}

// Copy returns this assembler's node for one from anywhere.
func (a *Assembler) Copy(n Node) Node { return a.turned(n, 0) }

// Plane returns the plane that has this node at its centre, as Golly places the
// last node of a Macrocell file, at generation 0 of B3/S23. The node must be above
// the leaves. The assembler can go on, and the plane does not change.
func (a *Assembler) Plane(root Node) (Plane, error) {
	for root.level < MinRootLevel {
		root = a.pad(root)
	}
	for root.level > MinRootLevel && hasEmptyRim(root) {
		root = a.centre(root)
	}
	if a.err != nil {
		return Plane{}, a.err
	}
	frozen := a.store
	p := Plane{Rule: rule.Life, root: frozen.node(root.level, uint32(root.value))}
	if root.level > MaxLevel || root.level >= MaxLevel-1 && p.Box().Intersect(Everywhere()) != p.Box() {
		return Plane{}, ErrRange
	}
	return p, nil
}

// pad returns the node of twice the side that has n at its centre.
func (a *Assembler) pad(n Node) Node {
	var padded [4]Node
	for i, q := range n.Quadrants() {
		empty := Empty(q.Level())
		parts := [4]Node{empty, empty, empty, empty}
		parts[SE-i] = q
		padded[i] = a.Join(parts)
	}
	return a.Join(padded)
}

// centre is the reverse of pad.
func (a *Assembler) centre(n Node) Node {
	var parts [4]Node
	for i, q := range n.Quadrants() {
		parts[i] = q.Quadrant(SE - i)
	}
	return a.Join(parts)
}

func hasEmptyRim(n Node) bool {
	for i, q := range n.Quadrants() {
		for j, part := range q.Quadrants() {
			if j != SE-i && !part.IsEmpty() {
				return false
			}
		}
	}
	return true
}
