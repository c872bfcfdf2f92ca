package hashlife

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// Load replaces the pattern and its generation, and keeps what has been learnt. The
// rule must be the engine's. After an error the engine has the pattern that it had.
func (e *Engine) Load(ctx context.Context, p plane.Plane) error {
	if p.Rule != e.rule || e.isTorus {
		return fmt.Errorf("%w: the engine was not made for a plane under %v", ErrOption, p.Rule)
	}
	root, _ := p.Root()
	return e.load(ctx, root.Level(), p.Generation, func(l *loader) id { return l.node(root, map[plane.Node]id{}) })
}

// A loader adds squares that no root holds yet, so the tables may grow but not be
// collected. Its first error sticks, and makes all further squares empty.
type loader struct {
	*worker
	err error
}

func (e *Engine) load(ctx context.Context, level int, generation int64, build func(*loader) id) error {
	e.ctx = ctx
	defer func() { e.ctx = context.Background() }()
	l := &loader{worker: e.workers[0]}
	root := build(l)
	if l.err == errFull {
		if l.err = e.collect(false); l.err == nil {
			root = build(l)
		}
	}
	switch l.err {
	case nil:
		e.roots[0], e.level, e.generation, e.pace = root, level, generation, pace{stride: mostStride}
		e.loadedAt, e.aligned, e.sizeCheck = generation, state{}, sizeCheck{}
	case errFull:
		return e.tooLarge()
	}
	return l.err
}

// mayAdd makes room if need be, and reports whether loading goes on.
func (l *loader) mayAdd() bool {
	l.err = cmp.Or(l.err, l.ctx.Err())
	if l.err == nil && l.signals.Load()&needsRoom != 0 {
		if l.err = l.grow(); l.err == nil {
			l.signals.Store(0)
		}
	}
	return l.err == nil
}

func (l *loader) addNode(quadrants [4]id) id {
	if !l.mayAdd() {
		return 0
	}
	return l.join(quadrants)
}

func (l *loader) addLeaf(cells *leaf) id {
	if !l.mayAdd() {
		return 0
	}
	home, tag := l.leaves.locate(hashOfLeaf(cells))
	return l.searchLeaves(cells, home, tag)
}

func (l *loader) node(n plane.Node, known map[plane.Node]id) id {
	square, isKnown := known[n]
	switch {
	case isKnown || n.IsEmpty() || l.err != nil:
		return square
	case n.Level() == plane.SquareLevel:
		var cells plane.Square
		cells.Draw(n)
		var quadrants [4]id
		for i, part := range leavesOfSquare(&cells) {
			quadrants[i] = l.addLeaf(&part)
		}
		square = l.addNode(quadrants)
	default:
		var quadrants [4]id
		for i := range quadrants {
			quadrants[i] = l.node(n.Quadrant(i), known)
		}
		square = l.addNode(quadrants)
	}
	known[n] = square
	return square
}

// leavesOfSquare cuts a square into its quadrants.
func leavesOfSquare(s *plane.Square) (leaves [4]leaf) {
	for y, row := range s {
		west := y / kernel.LeafSide * 2
		leaves[west].AddToRow(y%kernel.LeafSide, uint32(row))
		leaves[west+1].AddToRow(y%kernel.LeafSide, uint32(row>>kernel.LeafSide))
	}
	return leaves
}

// squareOfLeaves is the reverse of leavesOfSquare.
func squareOfLeaves(leaves [4]*leaf) (s plane.Square) {
	for y := range s {
		west, row := y/kernel.LeafSide*2, y%kernel.LeafSide
		s[y] = uint64(leaves[west].Row(row)) | uint64(leaves[west+1].Row(row))<<kernel.LeafSide
	}
	return s
}

// Plane returns a copy of the pattern, at the cost of its distinct squares. The copy
// is on Go's heap. To make room for a large one, the engine forgets what it has learnt.
func (e *Engine) Plane() (plane.Plane, error) {
	if e.isTorus {
		return plane.Plane{}, fmt.Errorf("%w: the engine holds a torus, not a plane", ErrOption)
	}
	e.makeRoomForCopy()
	p, err := e.export(e.roots[0], e.level)
	p.Rule, p.Generation = e.rule, e.generation
	return p, err
}

func (s *store) export(root id, level int) (plane.Plane, error) {
	a, known := plane.NewAssembler(memory.Limit()), map[id]plane.Node{}
	var export func(square id, level int) plane.Node
	export = func(square id, level int) plane.Node {
		n, isKnown := known[square]
		switch {
		case square == 0:
			return plane.Empty(level)
		case isKnown:
			return n
		case level == plane.SquareLevel:
			cells := squareOfLeaves(s.leavesOf(s.nodes.Items[square].quadrants))
			n = a.Square(&cells)
		default:
			var quadrants [4]plane.Node
			for i, q := range s.nodes.Items[square].quadrants {
				quadrants[i] = export(q, level-1)
			}
			n = a.Join(quadrants)
		}
		known[square] = n
		return n
	}
	return a.Plane(export(root, level))
}
