// Package rule says what a rule is, and reads and writes its notation.
package rule

// A Rule has bit n set if a cell with n live neighbours is born, or survives.
type Rule struct{ Birth, Survival uint16 }

// Life is B3/S23.
var Life = Rule{Birth: 1 << 3, Survival: 1<<2 | 1<<3}

// Next reports whether a cell with that many live neighbours is alive in the
// next generation.
func (r Rule) Next(alive bool, neighbours int) bool {
	counts := r.Birth
	if alive {
		counts = r.Survival
	}
	return counts>>uint(neighbours)&1 != 0
}

// HasB0 reports whether cells are born in empty space.
func (r Rule) HasB0() bool { return r.Next(false, 0) }

// String returns the rule in B/S notation.
func (r Rule) String() string { return "B" + digitsOf(r.Birth) + "/S" + digitsOf(r.Survival) }

func digitsOf(counts uint16) string {
	var digits []byte
	for n := range byte(9) {
		if counts>>n&1 != 0 {
			digits = append(digits, '0'+n)
		}
	}
	return string(digits)
}
