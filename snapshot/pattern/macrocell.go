package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math/bits"
	"regexp"
	"strconv"
)

// A Macrocell file lists the nodes of a quadtree, children first and the root
// last. A few lines can describe a vast pattern, so its bounds are worked out
// node by node, and no cell is visited until a torus holds them.

const (
	maxNodes  = 1 << 23
	leafLevel = 3
	nodeSize  = 64 // in bytes
)

var macrocellGeneration = regexp.MustCompile(`(?i)^#G[ \t\d]`)

// A node is a square with 2^level cells on a side.
type node struct {
	level    int
	bounds   image.Rectangle // of its live cells
	children [4]int32        // NW, NE, SW and SE; 0 is the empty node
	cells    uint64          // instead of children: bit 8y+x for each live cell
}

type quadtree []node

func decodeMacrocell(in *input, c *canvas) error {
	tree := quadtree{{}}
	highest, rivals := 0, 0 // the highest level, and how many nodes have it
	err := in.eachLine(func(line []byte) (err error) {
		var n node
		switch line = bytes.TrimSpace(line); {
		case bytes.HasPrefix(line, []byte("[M2]")) && len(tree) > 1:
			return errors.New("a second pattern starts here; keep one in a file")
		case len(line) == 0:
			return nil
		case line[0] == '[':
			c.skip(in.line, line)
			return nil
		case macrocellGeneration.Match(line):
			c.info.Generation, err = parseGeneration(string(line[len("#G"):]))
			return err
		case hasPrefixFold(line, "#FRAME"):
			return errors.New("a Macrocell timeline is not supported; save one generation")
		case isTagged(line):
			return readTaggedLine(in.line, line, c)
		case len(tree) > maxNodes:
			return fmt.Errorf("there are more nodes than the limit of %d", maxNodes)
		case isDigit(line[0]):
			n, err = tree.parseBranch(line, c)
		default:
			n, err = parseLeaf(line)
		}
		if err != nil {
			return err
		}
		if n.level > highest {
			highest, rivals = n.level, 0
		}
		if n.level == highest {
			rivals++
		}
		if tree, err = grow(in.budget, tree, 1, nodeSize, "so many nodes"); err == nil {
			tree = append(tree, n)
		}
		return err
	})
	if err != nil {
		return err
	}
	root := &tree[len(tree)-1]
	if root.level < highest || rivals > 1 {
		return in.errorf("the last node is not the root of all the others, so the file is truncated")
	}
	half := 1 << root.level / 2
	corner := image.Pt(-half, -half+1)
	c.positioned, c.live = true, root.bounds.Add(corner)
	if c.torus != nil {
		tree.paint(root, corner, c)
	}
	return nil
}

func (n *node) setCell(x, y int) {
	n.cells |= 1 << (8*y + x)
	n.bounds = n.bounds.Union(image.Rect(x, y, x+1, y+1))
}

// quadrant returns the offset of a child.
func (n *node) quadrant(i int) image.Point { return image.Pt(i%2, i/2).Mul(1 << n.level / 2) }

func parseLeaf(line []byte) (node, error) {
	leaf := node{level: leafLevel}
	x, y := 0, 0
	for i, char := range line {
		switch {
		case char == '$':
			x, y = 0, y+1
		case char != '.' && char != '*':
			return leaf, fmt.Errorf("unexpected %q in a Macrocell leaf", firstRune(line[i:]))
		case max(x, y) >= 1<<leafLevel:
			return leaf, errors.New("a Macrocell leaf is larger than 8x8")
		case char == '*':
			leaf.setCell(x, y)
			fallthrough
		default:
			x++
		}
	}
	return leaf, nil
}

// parseBranch reads a level and four children, which at level 1 are states.
func (tree quadtree) parseBranch(line []byte, c *canvas) (branch node, err error) {
	var numbers [5]int
	var fields [][]byte
	for field := range bytes.FieldsSeq(line) {
		if fields = append(fields, field); len(fields) > len(numbers) {
			break
		}
	}
	for i := range numbers {
		if len(fields) == len(numbers) {
			numbers[i], err = strconv.Atoi(string(fields[i]))
		}
		if len(fields) != len(numbers) || err != nil || numbers[i] < 0 {
			return branch, fmt.Errorf("%.60q is not a Macrocell node: a level and four children", line)
		}
	}
	if branch.level = numbers[0]; branch.level < 1 || branch.level > coordinateBits {
		return branch, fmt.Errorf("the level %d is outside the limits of 1 and %d", branch.level, coordinateBits)
	}
	for i, child := range numbers[1:] {
		switch {
		case child == 0:
		case branch.level == 1:
			alive, err := c.alive(child)
			if err != nil {
				return branch, err
			}
			if alive {
				branch.setCell(i%2, i/2)
			}
		case child >= len(tree) || tree[child].level != branch.level-1:
			return branch, fmt.Errorf("child %d is not an earlier node of level %d", child, branch.level-1)
		default:
			branch.children[i] = int32(child)
			branch.bounds = branch.bounds.Union(tree[child].bounds.Add(branch.quadrant(i)))
		}
	}
	return branch, nil
}

func (tree quadtree) paint(n *node, corner image.Point, c *canvas) {
	if n.bounds.Empty() {
		return
	}
	for cells := n.cells; cells != 0; cells &= cells - 1 {
		bit := bits.TrailingZeros64(cells)
		c.set(corner.X+bit%8, corner.Y+bit/8)
	}
	for i, child := range n.children {
		tree.paint(&tree[child], corner.Add(n.quadrant(i)), c)
	}
}
