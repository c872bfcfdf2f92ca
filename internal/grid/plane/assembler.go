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

// bytesPerNode allows for a node, and for its part of an index while that grows.
const bytesPerNode = 2 * NodeBytes

// An Assembler makes a plane from the bottom up, as a Macrocell file lists it. Its
// first error sticks: later nodes are empty, and [Assembler.Plane] returns it.
type Assembler struct {
	store                  store
	twigIndex, branchIndex index
	limit                  int64
	otherBytes             int64 // that count towards the limit
	err                    error
}

// NewAssembler returns an assembler that may use so many bytes, or for 0 half of
// what the process may.
func NewAssembler(limit int64) *Assembler {
	return &Assembler{limit: cmp.Or(limit, memory.Limit()/2)}
}

// Err returns the first error, which matches [ErrMemory] or [ErrRange].
func (a *Assembler) Err() error { return a.err }

// Join returns the node with these quadrants, in reading order. They must have one
// level, and be leaves, empty, or from this assembler. A level may pass [MaxLevel],
// up to 255, as long as the plane's cells are in range.
func (a *Assembler) Join(quadrants [4]Node) Node {
	level := quadrants[0].level + 1
	var values twig
	for i, q := range quadrants {
		if q.level+1 != level || level <= LeafLevel || q.store != nil && q.store != &a.store {
			panic("plane: these nodes cannot be joined")
		}
		values[i] = q.value
	}
	switch {
	case values == twig{} || !a.hasRoom():
		return Node{level: level}
	case level == twigLevel:
		return a.twig(&values, values.hash())
	}
	return a.store.node(level, a.branch(quadrants))
}

func (a *Assembler) hasRoom() bool {
	if a.err == nil && int64(a.store.size()) > min((a.limit-a.otherBytes)/bytesPerNode, math.MaxInt32) {
		a.err = fmt.Errorf("%w: it needs more than the %s allowed for it; give the process more memory", ErrMemory, humanize.IBytes(uint64(a.limit)))
	}
	return a.err == nil
}

var seed = maphash.MakeSeed()

func (t *twig) hash() uint32 { return uint32(maphash.Comparable(seed, *t)) }

func (a *Assembler) twig(leaves *twig, hash uint32) Node {
	if *leaves == (twig{}) || a.err != nil {
		return Empty(twigLevel)
	}
	twigs := &a.store.twigs
	found := a.twigIndex.findOrAdd(hash, func(i uint32) bool { return *twigs.at(i) == *leaves })
	if found > twigs.last {
		twigs.add(*leaves)
	}
	return a.store.node(twigLevel, found)
}

func (a *Assembler) branch(quadrants [4]Node) uint32 {
	var b branch
	for i, q := range quadrants {
		b.quadrants[i] = uint32(q.value)
	}
	// Twigs and branches are numbered apart, so equal numbers at two levels are
	// different nodes. Their hashes then differ, which the index compares too.
	hash := uint32(maphash.Comparable(seed, b.quadrants)) + uint32(quadrants[0].level)
	branches := &a.store.branches
	found := a.branchIndex.findOrAdd(hash, func(i uint32) bool { return branches.at(i).quadrants == b.quadrants })
	if found > branches.last {
		for _, q := range quadrants {
			b.population = b.population.Add(q.Population())
		}
		branches.add(b)
	}
	return found
}

// Node is the reverse of [Node.ID], for a node of this assembler.
func (a *Assembler) Node(level int, id uint64) Node {
	if level == LeafLevel {
		return Leaf(id)
	}
	return a.store.node(uint8(level), uint32(id))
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
