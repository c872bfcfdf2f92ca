package rule

import (
	"strconv"
	"strings"
)

// In Alan Hensel's notation, a count and a letter name one arrangement of that
// many neighbours, however it is turned or reflected.

// arrangements has an example of each, with the letters in alphabetical order.
// Those of 5, 6 and 7 neighbours are the complements of those of 3, 2 and 1.
var arrangements = [...][]struct {
	letter byte
	cells  Neighbourhood
}{
	1: {{'c', NorthEast}, {'e', North}},
	2: {
		{'a', North | NorthEast},
		{'c', NorthEast | SouthEast},
		{'e', North | East},
		{'i', North | South},
		{'k', North | SouthEast},
		{'n', NorthEast | SouthWest},
	},
	3: {
		{'a', North | NorthEast | East},
		{'c', NorthEast | SouthEast | SouthWest},
		{'e', North | East | South},
		{'i', North | NorthEast | NorthWest},
		{'j', North | NorthEast | West},
		{'k', North | East | SouthWest},
		{'n', North | NorthEast | SouthEast},
		{'q', North | NorthEast | SouthWest},
		{'r', North | NorthEast | South},
		{'y', North | SouthEast | SouthWest},
	},
	4: {
		{'a', North | NorthEast | East | SouthEast},
		{'c', NorthEast | SouthEast | SouthWest | NorthWest},
		{'e', North | East | South | West},
		{'i', North | NorthEast | SouthEast | South},
		{'j', North | NorthEast | South | West},
		{'k', North | NorthEast | SouthEast | West},
		{'n', North | NorthEast | SouthEast | NorthWest},
		{'q', North | NorthEast | East | SouthWest},
		{'r', North | NorthEast | East | South},
		{'t', North | NorthEast | South | NorthWest},
		{'w', North | NorthEast | SouthWest | West},
		{'y', North | NorthEast | SouthEast | SouthWest},
		{'z', North | NorthEast | South | SouthWest},
	},
}

// letters lists those that may follow each count. withLetter has, by state, count
// and place in that list, the neighbourhoods that a letter stands for.
var letters, withLetter = func() (letters [9]string, sets [2][9][]Table) {
	for count := range letters {
		for _, example := range arrangements[min(count, 8-count)] {
			if count > 4 {
				example.cells ^= lattices[moore].neighbours
			}
			letters[count] += string(example.letter)
			sets[dead][count] = append(sets[dead][count], images(example.cells))
			sets[alive][count] = append(sets[alive][count], images(example.cells|Centre))
		}
	}
	return letters, sets
}()

// images returns a neighbourhood in every rotation and reflection.
func images(n Neighbourhood) (set Table) {
	// Two reflections whose axes are 45 degrees apart make a quarter turn.
	for range 4 {
		n = n.swap(NorthWest|North|NorthEast, 6) // top and bottom
		set.add(n)
		n = n.swap(North|East, 2).swap(NorthEast, 4) // about the falling diagonal
		set.add(n)
	}
	return set
}

// swap exchanges some cells with those that lie so many bits lower.
func (n Neighbourhood) swap(cells Neighbourhood, by int) Neighbourhood {
	return n&^(cells|cells>>by) | n&cells>>by | n<<by&cells
}

// Isotropic reports whether a pattern evolves alike however it is turned or reflected.
func (t Table) Isotropic() bool {
	for _, byCount := range &withLetter {
		for _, sets := range byCount {
			for _, set := range sets {
				if !t.contains(set) && t.without(set) != t {
					return false
				}
			}
		}
	}
	return true
}

// conditions spells the births or the survivals. A count's letters are given by
// those that are missing, after a minus, only where that is shorter.
func (r Rule) conditions(state int) string {
	var text strings.Builder
	for count, all := range withCount[r.lattice][state][:r.lattice.size()+1] {
		if r.table.without(all) == r.table {
			continue
		}
		if text.WriteString(strconv.Itoa(count)); r.table.contains(all) {
			continue
		}
		present, missing := "", "-"
		for i, set := range withLetter[state][count] {
			if r.table.contains(set) {
				present += letters[count][i : i+1]
			} else {
				missing += letters[count][i : i+1]
			}
		}
		if len(missing) < len(present) {
			present = missing
		}
		text.WriteString(present)
	}
	return text.String()
}
