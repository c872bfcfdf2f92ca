package macrocell

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
	"unsafe"

	"github.com/dustin/go-humanize"

	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// maxLevel is the highest that an assembler takes. Above [plane.MaxLevel], all but
// the middle of a node must be empty.
const maxLevel = 255

// A Tree takes the lines of a file that are nodes, and makes a plane of them.
type Tree struct {
	assembler *plane.Assembler
	limit     int64
	alive     func(state int) (bool, error)
	pages     []*page // the nodes, by their numbers in the file
	last      int     // the number of the last

	highest, ofHighest int // the highest level, and how many nodes have it
}

// A node is a line of the file. A multi-state file has levels below that of a leaf;
// such a node is held as a leaf with its cells at the top left.
type node struct {
	cells plane.Node
	level int
}

// A page holds nodes in few bytes. Chaos has four lines for each node that the plane
// keeps, and a pattern that could be saved must fit when it is read again.
type page struct {
	ids    [pageSize]uint64
	levels [pageSize]uint8
}

const pageSize = 896 // which all but fills 8 KiB

// NewTree returns a tree that may use about limit bytes for its plane, or for 0 half of
// what the process may, and somewhat less for its lines. Alive judges the cells of a
// multi-state file, which nil refuses.
func NewTree(limit int64, alive func(state int) (bool, error)) *Tree {
	limit = cmp.Or(limit, memory.Limit()/2)
	return &Tree{assembler: plane.NewAssembler(limit), limit: limit, alive: alive, pages: []*page{{}}}
}

// IsEmpty reports whether no node has been added.
func (t *Tree) IsEmpty() bool { return t.last == 0 }

func (t *Tree) at(number int) node {
	p, i := t.pages[number/pageSize], number%pageSize
	level := int(p.levels[i])
	return node{t.assembler.Node(max(level, plane.LeafLevel), p.ids[i]), level}
}

// Add takes the next node, without white space round it. Its error matches
// [plane.ErrMemory], or else is about the line.
func (t *Tree) Add(line []byte) (err error) {
	var n node
	if len(line) > 0 && '0' <= line[0] && line[0] <= '9' {
		n, err = t.parseBranch(line)
	} else {
		n, err = parseLeaf(line)
	}
	if err = cmp.Or(err, t.assembler.Err()); err != nil {
		return err
	}
	if t.last+1 == len(t.pages)*pageSize {
		// A file may repeat a line for ever, which the assembler would not notice.
		if most := t.limit / 8 * 5; int64(len(t.pages))*int64(unsafe.Sizeof(page{})) > most {
			return fmt.Errorf("%w: its lines need more than the %s allowed for them; give the process more memory", plane.ErrMemory, humanize.IBytes(uint64(most)))
		}
		t.pages = append(t.pages, new(page))
	}
	t.last++
	p, i := t.pages[t.last/pageSize], t.last%pageSize
	p.ids[i], p.levels[i] = n.cells.ID(), uint8(n.level)
	if n.level > t.highest {
		t.highest, t.ofHighest = n.level, 0
	}
	if n.level == t.highest {
		t.ofHighest++
	}
	return nil
}

// Plane returns the plane whose root is the last node, at generation 0 of B3/S23.
func (t *Tree) Plane() (plane.Plane, error) {
	root := t.at(t.last)
	if root.level < t.highest || t.ofHighest > 1 {
		return plane.Plane{}, errors.New("the last node is not the root of all the others, so the file is truncated")
	}
	if root.level > plane.LeafLevel {
		return t.assembler.Plane(root.cells)
	}
	builder, half := plane.NewBuilder(t.limit), int64(1)<<root.level/2
	for y := range int64(8) {
		builder.AddBits(-half, 1-half+y, root.cells.Bits()>>(8*y)&0xff)
	}
	return builder.Plane()
}

func parseLeaf(line []byte) (node, error) {
	var cells uint64
	x, y := 0, 0
	for i, char := range line {
		switch {
		case char == '$':
			x, y = 0, y+1
		case char != '.' && char != '*':
			unexpected, _ := utf8.DecodeRune(line[i:])
			return node{}, fmt.Errorf("unexpected %q in a Macrocell leaf", unexpected)
		case max(x, y) >= 8:
			return node{}, errors.New("a Macrocell leaf is larger than 8x8")
		case char == '*':
			cells |= 1 << (8*y + x)
			fallthrough
		default:
			x++
		}
	}
	return node{plane.Leaf(cells), plane.LeafLevel}, nil
}

// parseBranch reads a level and four children, which at level 1 are states.
func (t *Tree) parseBranch(line []byte) (node, error) {
	numbers, ok := parseNumbers(line)
	level := numbers[0]
	switch {
	case !ok || level == 1 && t.alive == nil:
		return node{}, fmt.Errorf("%.60q is not a Macrocell node: a level and four children", line)
	case level < 1 || level > maxLevel:
		return node{}, fmt.Errorf("the level %d is outside the limits of 1 and %d", level, maxLevel)
	}
	var quadrants [4]plane.Node
	for i, child := range numbers[1:] {
		switch {
		case child == 0:
			quadrants[i] = plane.Empty(level - 1)
		case level == 1:
			if alive, err := t.alive(child); err != nil {
				return node{}, err
			} else if alive {
				quadrants[i] = plane.Leaf(1)
			}
		case child > t.last || t.at(child).level != level-1:
			return node{}, fmt.Errorf("child %d is not an earlier node of level %d", child, level-1)
		default:
			quadrants[i] = t.at(child).cells
		}
	}
	if level > plane.LeafLevel {
		return node{t.assembler.Join(quadrants), level}, nil
	}
	var cells uint64
	for i, q := range quadrants {
		cells |= q.Bits() << ((8*(i/2) + i%2) << (level - 1))
	}
	return node{plane.Leaf(cells), level}, nil
}

// parseNumbers reads the five numbers of a branch. Most of a file is such lines,
// and strconv would need a string for each number.
func parseNumbers(line []byte) (numbers [5]int, ok bool) {
	const most = math.MaxInt/10 - 1
	count, inNumber := 0, false
	for _, char := range line {
		if char == ' ' || char == '\t' {
			inNumber = false
			continue
		}
		if !inNumber {
			count, inNumber = count+1, true
		}
		if char < '0' || char > '9' || count > len(numbers) || numbers[count-1] > most {
			return numbers, false
		}
		numbers[count-1] = 10*numbers[count-1] + int(char-'0')
	}
	return numbers, count == len(numbers)
}
