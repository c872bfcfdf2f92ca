package tile

import "github.com/lifebatch/lifebatch/internal/grid/rule"

// A Rule gives a cell's next state from its own and those of the eight cells round
// it. Rules are comparable, and equal if they print alike. The zero Rule is B/S,
// under which everything dies.
type Rule struct{ rule rule.Rule }

// Life returns Conway's rule, B3/S23.
func Life() Rule { return Rule{rule.Life} }

// Next reports whether a cell with that many live neighbours is alive in the
// next generation, wherever among the eight they lie. That is all there is to a
// B/S rule. Where the answer depends on their places, as for two neighbours under
// B2-a/S12, Next reports false; [Rule.Apply] is exact for every rule.
func (r Rule) Next(alive bool, neighbours int) bool { return r.rule.Next(alive, neighbours) }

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
	return r.rule.Table().Next(n)
}

// String returns the rule in Golly's canonical form, such as "B36/S23" or "B2-a/S12".
func (r Rule) String() string { return r.rule.String() }

// ParseRule reads a two-state rule in any of Golly's notations:
//
//   - B/S, in either order ("B3/S23", "s23b3") or as survival/birth ("23/3")
//   - isotropic non-totalistic, with Hensel's letters ("B2-a/S12")
//   - hexagonal ("B2/S34H") or von Neumann ("B13/S012V")
//   - "MAP" and a table in base 64
//
// It also takes well-known names ("HighLife"). Spaces do not matter, nor does case
// outside a MAP's digits. An error quotes the faulty part, or names the family of
// a rule that is not supported.
func ParseRule(text string) (Rule, error) {
	parsed, err := rule.Parse(text)
	return Rule{parsed}, err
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
