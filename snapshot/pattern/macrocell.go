package pattern

import (
	"bytes"
	"cmp"
	"errors"
	"math/bits"
	"regexp"

	"github.com/lifebatch/lifebatch/internal/grid/frame"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/macrocell"
)

var macrocellGeneration = regexp.MustCompile(`(?i)^#G[ \t\d]`)

// decodeMacrocell reads the header and the comments, and leaves the nodes to package macrocell.
func decodeMacrocell(in *input, c *canvas) error {
	tree := macrocell.NewTree(in.budget.forPlane(), c.alive)
	err := in.eachLine(func(line []byte) (err error) {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0:
		case line[0] != '[' && !isTagged(line):
			return cmp.Or(c.checkUnbounded(), asMemoryError(tree.Add(line)))
		case bytes.HasPrefix(line, []byte(macrocell.Magic)) && !tree.IsEmpty():
			return errors.New("a second pattern starts here; keep one in a file")
		case line[0] == '[':
			c.skip(in.line, line)
		case macrocellGeneration.Match(line):
			c.info.Generation, err = parseGeneration(string(line[len("#G"):]))
		case hasPrefixFold(line, "#FRAME"):
			return errors.New("a Macrocell timeline is not supported; save one generation")
		default:
			return readTaggedLine(in.line, line, c)
		}
		return err
	})
	if err != nil {
		return err
	}
	p, err := tree.Plane()
	if err != nil {
		return in.atLine(asMemoryError(err))
	}
	return c.setQuadtree(p)
}

// setQuadtree gives all of a pattern's cells at once.
func (c *canvas) setQuadtree(p plane.Plane) error {
	// Where an int has 32 bits, a far box would wrap round and seem to fit a torus.
	if box := p.Box(); !c.toPlane && box.Intersect(plane.Rect{X: -maxCoordinate, Y: -maxCoordinate, Width: maxSpan, Height: maxSpan}) != box {
		return invalid("the pattern reaches past the limit of 2^%d", coordinateBits)
	}
	c.positioned, c.live, c.quadtree = true, frame.ToImage(p.Box()), &p
	if c.torus == nil {
		return nil
	}
	for corner, square := range p.Squares(plane.Everywhere()) {
		for y, row := range square {
			for ; row != 0; row &= row - 1 {
				c.set(int(corner.X)+bits.TrailingZeros64(row), int(corner.Y)+y)
			}
		}
	}
	return nil
}
