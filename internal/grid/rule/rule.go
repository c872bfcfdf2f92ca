// Package rule says what a rule is, and reads and writes its notation.
package rule

// A Rule is a function of the 3x3 neighbourhood. Rules are comparable, and under
// the zero Rule everything dies.
type Rule struct{ table Table }

// Life is B3/S23.
var Life = FromCounts(1<<3, 1<<2|1<<3)

// FromTable returns the rule with that table.
func FromTable(table Table) Rule { return Rule{table} }

// FromCounts returns a B/S rule. Bit n is set if a cell with n live neighbours is
// born, or survives.
func FromCounts(birth, survival uint16) Rule {
	return Rule{TableOf(func(n Neighbourhood) bool {
		if n&Centre != 0 {
			return survival>>n.Neighbours()&1 != 0
		}
		return birth>>n.Neighbours()&1 != 0
	})}
}

// Table returns what the rule does, whatever its notation.
func (r Rule) Table() Table { return r.table }

// Next reports whether a cell with that many live neighbours is alive in the
// next generation.
func (r Rule) Next(alive bool, neighbours int) bool {
	counts, survival, _ := r.table.Counts()
	if alive {
		counts = survival
	}
	return counts>>uint(neighbours)&1 != 0
}

// HasB0 reports whether cells are born in empty space.
func (r Rule) HasB0() bool { return r.table.Next(0) }

// String returns the rule in B/S notation.
func (r Rule) String() string {
	birth, survival, _ := r.table.Counts()
	return "B" + digitsOf(birth) + "/S" + digitsOf(survival)
}

func digitsOf(counts uint16) string {
	var digits []byte
	for n := range byte(9) {
		if counts>>n&1 != 0 {
			digits = append(digits, '0'+n)
		}
	}
	return string(digits)
}
