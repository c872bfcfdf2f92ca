// Package rule says what a rule is, and reads and writes its notation, which is Golly's.
package rule

import "strings"

// A Rule is a function of the 3x3 neighbourhood, and the way it is written. Two
// rules are equal if they print alike; compare their tables to learn whether they
// act alike. Under the zero Rule everything dies.
type Rule struct {
	table   Table
	lattice lattice
	mapped  bool // it is written as MAP, even if its table has a shorter name
}

// Life is B3/S23.
var Life = FromCounts(1<<3, 1<<2|1<<3)

// FromTable returns the rule with that table: in B/S or Hensel notation if it
// is isotropic, and otherwise as MAP.
func FromTable(table Table) Rule { return Rule{table: table, mapped: !table.Isotropic()} }

// FromCounts returns a B/S rule. Bit n is set if a cell with n live neighbours is
// born, or survives.
func FromCounts(birth, survival uint16) Rule {
	var table Table
	for state, counts := range [...]uint16{dead: birth, alive: survival} {
		for count, set := range withCount[moore][state] {
			if counts>>count&1 != 0 {
				table = table.union(set)
			}
		}
	}
	return Rule{table: table}
}

// Table returns what the rule does, whatever its notation.
func (r Rule) Table() Table { return r.table }

// Next reports whether a cell is alive in the next generation wherever that many
// live neighbours lie among its eight.
func (r Rule) Next(isAlive bool, neighbours int) bool {
	sets := &withCount[moore][dead]
	if isAlive {
		sets = &withCount[moore][alive]
	}
	return 0 <= neighbours && neighbours < len(sets) && r.table.contains(sets[neighbours])
}

// HasB0 reports whether cells are born in empty space.
func (r Rule) HasB0() bool { return r.table.Next(0) }

// IsBS reports whether a canonical notation is counts of all eight neighbours and
// nothing more, as in B3/S23. The first release knew no other.
func IsBS(notation string) bool {
	return !strings.HasPrefix(notation, mapPrefix) && strings.Trim(notation, "BS/012345678") == ""
}

// String returns the rule in Golly's canonical form.
func (r Rule) String() string {
	if r.mapped {
		return r.mapNotation()
	}
	return "B" + r.conditions(dead) + "/S" + r.conditions(alive) + lattices[r.lattice].letter
}
