package macrocell

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// ErrSyntax is the error for a text that [Write] cannot have written.
var ErrSyntax = errors.New("it is not a list of Macrocell nodes")

// ReadCells reads the nodes that [Write] wrote, and passes over the header. Its
// other errors are the reader's, or those of a [plane.Assembler].
func ReadCells(r io.Reader) (plane.Plane, error) {
	assembler, lines := plane.NewAssembler(0), bufio.NewReaderSize(r, 64<<10)
	var nodes []plane.Node
	for {
		line, err := lines.ReadSlice('\n')
		switch {
		case err == io.EOF && len(line) == 0:
			return planeOf(assembler, nodes)
		case err == io.EOF || err == bufio.ErrBufferFull:
			return plane.Plane{}, ErrSyntax
		case err != nil:
			return plane.Plane{}, err
		}
		var node plane.Node
		switch line = line[:len(line)-1]; {
		case len(line) == 0 || line[0] == '[' || line[0] == '#':
			continue
		case '0' <= line[0] && line[0] <= '9':
			node, err = parseBranch(line, assembler, nodes)
		default:
			node, err = parseLeaf(line)
		}
		if err != nil {
			return plane.Plane{}, err
		}
		nodes = append(nodes, node)
	}
}

func planeOf(assembler *plane.Assembler, nodes []plane.Node) (plane.Plane, error) {
	root := plane.Empty(plane.MinRootLevel)
	if len(nodes) > 0 {
		root = nodes[len(nodes)-1]
	}
	if root.Level() == plane.LeafLevel {
		return plane.Plane{}, ErrSyntax
	}
	return assembler.Plane(root)
}

func parseLeaf(line []byte) (plane.Node, error) {
	var cells uint64
	x, y := 0, 0
	for _, char := range line {
		switch {
		case char == '$':
			x, y = 0, y+1
			continue
		case char != '.' && char != '*' || max(x, y) >= 8:
			return plane.Node{}, ErrSyntax
		case char == '*':
			cells |= 1 << (8*y + x)
		}
		x++
	}
	return plane.Leaf(cells), nil
}

func parseBranch(line []byte, assembler *plane.Assembler, earlier []plane.Node) (plane.Node, error) {
	next := func() int {
		var field []byte
		field, line, _ = bytes.Cut(line, []byte(" "))
		if number, err := strconv.Atoi(string(field)); err == nil {
			return number
		}
		return -1
	}
	level := next()
	if level <= plane.LeafLevel || level > plane.MaxLevel {
		return plane.Node{}, ErrSyntax
	}
	var quadrants [4]plane.Node
	for i := range quadrants {
		switch number := next(); {
		case number == 0:
			quadrants[i] = plane.Empty(level - 1)
		case number < 0 || number > len(earlier) || earlier[number-1].Level() != level-1:
			return plane.Node{}, ErrSyntax
		default:
			quadrants[i] = earlier[number-1]
		}
	}
	if len(line) > 0 {
		return plane.Node{}, ErrSyntax
	}
	node := assembler.Join(quadrants)
	return node, assembler.Err()
}
