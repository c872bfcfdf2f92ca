package rule

import "math/bits"

// A lattice says which of the eight cells round a cell are its neighbours.
type lattice uint8

const (
	moore lattice = iota
	hexagonal
	vonNeumann
)

var lattices = [...]struct {
	name       string
	letter     string // that ends the rule
	neighbours Neighbourhood
}{
	moore:      {"Moore", "", North | NorthEast | East | SouthEast | South | SouthWest | West | NorthWest},
	hexagonal:  {"hexagonal", "H", North | East | SouthEast | South | West | NorthWest},
	vonNeumann: {"von Neumann", "V", North | East | South | West},
}

// size returns how many neighbours a cell has.
func (l lattice) size() int { return bits.OnesCount16(uint16(lattices[l].neighbours)) }

// The states of the centre: a rule's births are for the one, and its survivals for the other.
const (
	dead = iota
	alive
)

func (n Neighbourhood) state() int { return int(n / Centre % 2) }

// withCount holds, by lattice, state and count, the set of neighbourhoods whose
// centre has that state and that many live neighbours. Parsing is quick because
// it only joins such sets.
var withCount = func() (sets [len(lattices)][2][9]Table) {
	for l, lattice := range lattices {
		for n := range Neighbourhood(Neighbourhoods) {
			sets[l][n.state()][(n & lattice.neighbours).Neighbours()].add(n)
		}
	}
	return sets
}()

// These methods treat a table as the set of neighbourhoods that give a live cell.

func (t *Table) add(n Neighbourhood) { t[n/64] |= 1 << (n % 64) }

func (t Table) union(other Table) Table {
	for i := range t {
		t[i] |= other[i]
	}
	return t
}

func (t Table) without(other Table) Table {
	for i := range t {
		t[i] &^= other[i]
	}
	return t
}

func (t Table) contains(other Table) bool { return other.without(t) == Table{} }
