package circuit

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// The effort for a B/S rule, and for each way of building another.
const (
	quickEffort = 150_000
	fullEffort  = 2_500_000
)

// A method builds a circuit for the rules of some kind, and fails on the others.
type method func(b *builder, table rule.Table) (output Signal, ok bool)

// Find returns a small circuit for a rule. It has been checked on all 512 neighbourhoods.
func Find(table rule.Table, fanIn FanIn) Circuit {
	if c, ok := cheapest(table, fanIn, fromTotal); ok {
		return c
	}
	if c, ok := cheapest(table, fanIn, fromCount, fromTotalWithExceptions, fromShape); ok {
		return c
	}
	if c, ok := cheapest(table, fanIn, fromCells); ok {
		return c
	}
	panic("circuit: no method computes this rule") // fromCells suits any
}

func cheapest(table rule.Table, fanIn FanIn, methods ...method) (best Circuit, found bool) {
	for _, build := range methods {
		b := newBuilder(fanIn)
		if output, ok := build(b, table); ok {
			if c := b.finish(output, table); (!found || c.Cost(fanIn) < best.Cost(fanIn)) && c.Computes(table) {
				best, found = c, true
			}
		}
	}
	return best, found
}

// fromTotal is for B/S rules.
func fromTotal(b *builder, table rule.Table) (Signal, bool) {
	return b.derive(table, everywhere, append([]Signal{centre}, lineCounts...), quickEffort)
}

// fromCount is for rules that count only some neighbours, such as hexagonal ones.
func fromCount(b *builder, table rule.Table) (Signal, bool) {
	counted := slices.DeleteFunc(slices.Clone(neighbours), func(cell Signal) bool {
		return fixed(table, cell, false) == fixed(table, cell, true)
	})
	return b.derive(table, everywhere, append(b.count(counted), centre), quickEffort)
}

// fromShape is for isotropic rules.
func fromShape(b *builder, table rule.Table) (Signal, bool) {
	return b.derive(table, everywhere, append(b.shape(), centre), fullEffort)
}

// fromTotalWithExceptions is for rules near a B/S rule. It adds a signal for each
// count at which the places of the neighbours matter.
func fromTotalWithExceptions(b *builder, table rule.Table) (Signal, bool) {
	const mostCorrections = 8
	counts := append(b.total(), centre)
	var mixed []rule.Table
	approximate := table
	for _, class := range b.classes(everywhere, counts) {
		if live := and(class, table); live != class && live != (rule.Table{}) {
			mixed = append(mixed, class)
			approximate = apply(X&^Y|Y&Z, approximate, class, commonestOn(table, class))
		}
	}
	if len(mixed) > mostCorrections {
		return 0, false
	}
	effort, output, ok := fullEffort/(2*len(mixed)+1), Dead, false
	for pair := range slices.Chunk(mixed, 2) { // more would make too many rows
		given := append(slices.Clone(counts), output)
		for _, class := range pair {
			exception, _ := b.derive(table, class, neighbours, effort)
			given, approximate = append(given, exception), apply(X&^Y|Y&Z, approximate, class, table)
		}
		if output, ok = b.derive(approximate, everywhere, given, 2*effort); !ok {
			break
		}
	}
	return output, ok
}

// fromCells is for any rule. Nine cells are too many for a search, so it writes the
// rule as a polynomial in two of them, whose four terms share their gates.
func fromCells(b *builder, table rule.Table) (Signal, bool) {
	terms := []rule.Table{table}
	for _, cell := range []Signal{northEast, southWest} {
		for i, term := range terms {
			ifDead := fixed(term, cell, false)
			terms = append(terms, xor(ifDead, fixed(term, cell, true)))
			terms[i] = ifDead
		}
	}
	given, parts := []Signal{northWest, north, west, centre, east, south, southEast}, []Signal{northEast, southWest}
	for _, term := range terms {
		first := Signal(len(b.values))
		part, _ := b.derive(term, everywhere, given, fullEffort/len(terms))
		for parts = append(parts, part); int(first) < len(b.values); first++ {
			given = append(given, first)
		}
	}
	return b.derive(table, everywhere, parts, quickEffort)
}

// fixed returns what a table would be if one cell always had the same state.
func fixed(table rule.Table, cell Signal, alive bool) rule.Table {
	return rule.TableOf(func(n rule.Neighbourhood) bool {
		if alive {
			return table.Next(n | 1<<cell)
		}
		return table.Next(n &^ (1 << cell))
	})
}

// commonestOn returns the constant that agrees with most of a table on some neighbourhoods.
func commonestOn(table, class rule.Table) rule.Table {
	if 2*sizeOf(and(table, class)) > sizeOf(class) {
		return everywhere
	}
	return rule.Table{}
}
