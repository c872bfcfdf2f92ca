package chart

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/units"
)

// A class is what the soups of one group of a sweep have in common.
type class struct {
	size    units.Size
	density float64
	dynamics
}

// dynamics has the optional columns of a sweep.
type dynamics struct {
	rule              string
	updateRate, noise float64
}

// readClass reads the columns that are there.
func readClass(t *table) class {
	probability := func(column, what string, otherwise float64) float64 {
		if !t.has(column) {
			return otherwise
		}
		value := t.real(column)
		if value > 1 {
			t.fail("%s is %v, not a %s from 0 to 1", column, value, what)
		}
		return value
	}
	var c class
	if t.has("width") && t.has("height") {
		width, height := t.whole("width"), t.whole("height")
		if min(width, height) < 1 || max(width, height) > units.MaxSide {
			t.fail("no torus is %.0fx%.0f", width, height)
		}
		c.size = units.Size{Width: int(width), Height: int(height)}
	}
	c.density = probability("soup", "density", 0)
	c.dynamics = dynamics{t.text("rule"), probability("update_rate", "probability", 1), probability("noise", "probability", 0)}
	return c
}

func (c class) area() float64 { return float64(c.size.Width) * float64(c.size.Height) }

func (c class) side() float64 { return math.Sqrt(c.area()) }

// sweepVariables are in the order in which a line's name gives them.
var sweepVariables = []Variable{Size, Rule, UpdateRate, Noise, Soup}

// describe puts one of the sweepVariables in words.
func (c class) describe(v Variable) string {
	switch v {
	case Size:
		return fmt.Sprintf("%d×%d", c.size.Width, c.size.Height)
	case Rule:
		return c.rule
	case UpdateRate:
		return fmt.Sprint("update rate ", c.updateRate)
	case Noise:
		return fmt.Sprint("noise ", c.noise)
	}
	return fmt.Sprint("starting density ", c.density)
}

// name tells a class from others that differ in some variables.
func (c class) name(variables []Variable) string {
	var parts []string
	for _, v := range variables {
		parts = append(parts, c.describe(v))
	}
	return strings.Join(parts, ", ")
}

// countValues returns how many values each variable has.
func countValues(classes iter.Seq[class]) map[Variable]int {
	counts := map[Variable]int{}
	for _, v := range sweepVariables {
		seen := map[string]bool{}
		for c := range classes {
			seen[c.describe(v)] = true
		}
		counts[v] = len(seen)
	}
	return counts
}

// varying lists the variables that have several values.
func varying(counts map[Variable]int) []Variable {
	return slices.DeleteFunc(slices.Clone(sweepVariables), func(v Variable) bool { return counts[v] < 2 })
}

// A numbering gives each distinct value a small number, so that a record can hold it.
type numbering[T comparable] struct {
	values  []T // in the order in which they came
	numbers map[T]int
}

// number is false for a new value if there are already so many.
func (n *numbering[T]) number(value T, most int) (number int, ok bool) {
	if number, ok = n.numbers[value]; ok || len(n.values) == most {
		return number, ok
	}
	if n.numbers == nil {
		n.numbers = map[T]int{}
	}
	n.numbers[value], n.values = len(n.values), append(n.values, value)
	return len(n.values) - 1, true
}
