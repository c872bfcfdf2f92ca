package plane

// A store holds the nodes above the leaves. It is only appended to, so a copy of the
// struct stays valid.
type store struct {
	twigs    list[twig]
	branches list[branch]
}

// A twig is a node of 16x16 cells, which holds its four leaves in place.
type twig [4]uint64

const twigLevel = LeafLevel + 1

// A branch is any larger node.
type branch struct {
	quadrants  [4]uint32
	population Count
}

func (s *store) size() int { return int(s.twigs.last) + int(s.branches.last) }

func (s *store) bytes() int64 { return NodeBytes * int64(s.size()) }

func (s *store) node(level uint8, number uint32) Node {
	if number == 0 {
		return Node{level: level}
	}
	return Node{s, uint64(number), level}
}

// A list numbers its items from 1. It grows by pages, since a slice would be copied,
// and would need over twice its memory meanwhile.
type list[T twig | branch] struct {
	pages []*[pageSize]T
	last  uint32
}

const pageSize = 256

func (l *list[T]) at(number uint32) *T { return &l.pages[number/pageSize][number%pageSize] }

func (l *list[T]) add(item T) {
	if l.last++; int(l.last/pageSize) == len(l.pages) {
		l.pages = append(l.pages, new([pageSize]T))
	}
	*l.at(l.last) = item
}
