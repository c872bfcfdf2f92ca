package chart

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// mostNamedRules is how many an axis can name.
const mostNamedRules = 20

// A view draws a sweep's groups against one variable, with a line for each value of the others.
type view struct {
	x      axis
	place  func(*group) float64
	others []Variable // that name a line
	kind   lineKind
	banded bool
	ranked bool // each line has its groups in order of final density, in place of any value
}

func chooseView(groups []*group, against Variable) view {
	counts := countValues(func(yield func(class) bool) {
		for _, g := range groups {
			if !yield(g.class) {
				return
			}
		}
	})
	if against == "" {
		against = Soup
		for _, v := range []Variable{Size, Rule, Noise, UpdateRate} {
			if counts[v] > counts[against] {
				against = v
			}
		}
	}
	v := viewAgainst(groups, against, counts[against])
	v.others = slices.DeleteFunc(varying(counts), func(other Variable) bool { return other == against })
	if len(v.others) == 0 && against == Size {
		v.others = []Variable{Soup}
	} else if len(v.others) == 0 {
		v.others = []Variable{Size}
	}
	return v
}

func viewAgainst(groups []*group, against Variable, values int) view {
	switch against {
	case Soup:
		return view{x: axis{label: "Starting density"}, place: func(g *group) float64 { return g.density }}
	case UpdateRate:
		return view{x: axis{label: "Update rate"}, place: func(g *group) float64 { return g.updateRate }, banded: true}
	case Noise:
		least, most := 1.0, 0.0
		for _, g := range groups {
			least, most = min(least, g.noise), max(most, g.noise)
		}
		x := axis{label: "Noise (probability of a flip)", log: least > 0 && most >= 100*least}
		return view{x: x, place: func(g *group) float64 { return g.noise }, banded: true}
	case Rule:
		if values > mostNamedRules {
			return view{x: axis{label: "Rules, in order of final density", whole: true}, ranked: true}
		}
		var rules numbering[string]
		for _, g := range groups {
			rules.number(g.rule, values)
		}
		place := func(g *group) float64 { return float64(rules.numbers[g.rule] + 1) }
		for i, name := range rules.values {
			const longestName = 24 // which any B/S rule fits
			rules.values[i] = fmt.Sprintf("%.*s", longestName, cmp.Or(plainText(name), "?"))
		}
		return view{x: axis{label: "Rule", names: rules.values}, place: place, kind: scattered}
	}
	x := axis{label: "Side of the torus (cells)", whole: true, atPoints: true}
	if slices.ContainsFunc(groups, func(g *group) bool { return g.size.Width != g.size.Height }) {
		x = axis{label: "Square root of the torus's area (cells)"}
	}
	return view{x: x, place: func(g *group) float64 { return g.side() }}
}

// arrange sorts the groups of one line from the left, and yields each with its place.
func (v view) arrange(groups []*group) iter.Seq2[float64, *group] {
	key := v.place
	if v.ranked {
		key = func(g *group) float64 { return g.finalDensity.mean }
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(key(a), key(b)) })
	return func(yield func(float64, *group) bool) {
		for i, g := range groups {
			x := float64(i + 1)
			if !v.ranked {
				x = key(g)
			}
			// A ranked line only ever rises, so some thousands of its points show it.
			if v.ranked && i%(len(groups)/sampledColumns+1) != 0 && i < len(groups)-1 {
				continue
			}
			if !yield(x, g) {
				return
			}
		}
	}
}
