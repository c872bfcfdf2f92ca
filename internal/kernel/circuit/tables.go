package circuit

import (
	"math/bits"
	"sync"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A signal's value on every neighbourhood is a rule.Table.

var everywhere = not(rule.Table{})

func not(t rule.Table) rule.Table { return apply(^X, t, t, t) }

func and(s, t rule.Table) rule.Table {
	for i := range s {
		s[i] &= t[i]
	}
	return s
}

func xor(s, t rule.Table) rule.Table {
	for i := range s {
		s[i] ^= t[i]
	}
	return s
}

// firstOf returns the least neighbourhood in a table that is not empty.
func firstOf(t rule.Table) rule.Neighbourhood {
	word := 0
	for t[word] == 0 {
		word++
	}
	return rule.Neighbourhood(64*word + bits.TrailingZeros64(t[word]))
}

func apply(truth uint8, x, y, z rule.Table) (result rule.Table) {
	for i := range result {
		result[i] = LookUp(truth, x[i], y[i], z[i])
	}
	return result
}

// LookUp is a gate on 64 bits at once.
func LookUp(truth uint8, x, y, z uint64) uint64 {
	entry := func(index int) uint64 { return -uint64(truth >> index & 1) }
	choose := func(mask, ifSet, ifClear uint64) uint64 { return ifClear ^ mask&(ifSet^ifClear) }
	return choose(x,
		choose(y, choose(z, entry(7), entry(6)), choose(z, entry(5), entry(4))),
		choose(y, choose(z, entry(3), entry(2)), choose(z, entry(1), entry(0))))
}

func (g Gate) evaluate(values []rule.Table) rule.Table {
	return apply(g.Table, values[g.Inputs[0]], values[g.Inputs[1]], values[g.Inputs[2]])
}

// arrangements has the inputs' values with rows for lines, and with columns.
var arrangements = sync.OnceValue(func() (all [][FirstGate]rule.Table) {
	var inputs [FirstGate]rule.Table
	for cell := range Cells {
		inputs[cell] = rule.TableOf(func(n rule.Neighbourhood) bool { return n>>cell&1 != 0 })
	}
	inputs[Alive] = everywhere
	for _, steps := range []struct{ along, across int }{{1, 3}, {3, 1}} {
		var ones, twos [3]rule.Table
		for line := range 3 {
			cell := func(i int) rule.Table { return inputs[line*steps.across+i*steps.along] }
			ones[line], twos[line] = apply(parity, cell(0), cell(1), cell(2)), apply(majority, cell(0), cell(1), cell(2))
		}
		const mixed = parity ^ majority
		inputs[OnesOdd], inputs[OnesMixed] = apply(parity, ones[0], ones[1], ones[2]), apply(mixed, ones[0], ones[1], ones[2])
		inputs[TwosOdd], inputs[TwosMixed] = apply(parity, twos[0], twos[1], twos[2]), apply(mixed, twos[0], twos[1], twos[2])
		all = append(all, inputs)
	}
	return all
})

func sizeOf(t rule.Table) (size int) {
	for _, word := range t {
		size += bits.OnesCount64(word)
	}
	return size
}
