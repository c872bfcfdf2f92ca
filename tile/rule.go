package tile

import "github.com/lifebatch/lifebatch/internal/grid/rule"

// A Rule says with how many of its eight neighbours alive a cell is born, and
// with how many it survives. Rules are comparable. The zero Rule is B/S, under
// which everything dies.
type Rule struct{ counts rule.Rule }

// Life returns Conway's rule, B3/S23.
func Life() Rule { return Rule{rule.Life} }

// Next reports whether a cell with that many live neighbours is alive in the
// next generation.
func (r Rule) Next(alive bool, neighbours int) bool { return r.counts.Next(alive, neighbours) }

// Apply reports whether the middle cell of a 3x3 neighbourhood is alive in the
// next generation. The rows come from the top, so [0][2] is the north-east cell.
func (r Rule) Apply(neighbourhood [3][3]bool) bool {
	var n rule.Neighbourhood
	for _, row := range neighbourhood {
		for _, alive := range row {
			if n <<= 1; alive {
				n |= 1
			}
		}
	}
	return r.counts.Table().Next(n)
}

// String returns the rule in B/S notation, such as "B36/S23".
func (r Rule) String() string { return r.counts.String() }

// ParseRule reads a two-state rule on the eight neighbours. It takes B/S
// notation in either order ("B3/S23", "s23b3"), the older survival/birth form
// ("23/3"), and well-known names ("HighLife"). Case and spaces do not matter.
// The error for a rule of another family names that family.
func ParseRule(text string) (Rule, error) {
	counts, err := rule.Parse(text)
	return Rule{counts}, err
}

// MarshalText returns the rule as [Rule.String] does, so that JSON holds it as text.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rule as [ParseRule] does. After an error r is unchanged.
func (r *Rule) UnmarshalText(text []byte) error {
	parsed, err := ParseRule(string(text))
	if err == nil {
		*r = parsed
	}
	return err
}
