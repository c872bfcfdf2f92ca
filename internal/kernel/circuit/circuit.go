// Package circuit finds a small circuit of bitwise gates for any rule.
//
// No search could cope with nine inputs in a millisecond, so a rule is first
// reduced by what it ignores. A B/S rule needs only the count of its neighbours,
// and an isotropic one only which of 51 shapes they make. Fixed gates compute
// those (summaries.go), and a search finds the gates that remain (search.go).
// find.go tries each way that suits the rule, and keeps the cheapest.
package circuit

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A Signal is an input of a circuit, or the output of a gate. Signal i, up to 8,
// is the cell with bit i of a [rule.Neighbourhood].
type Signal uint16

// Cells is how many signals are cells.
const Cells = 9

// A neighbourhood is also three lines, which may be rows or columns, each summed
// into a ones bit and a twos bit. The loops count the three bits of each kind
// cheaply, since neighbouring cells share that work. A count from 0 to 3 is told by
// whether it is odd, and whether its bits are mixed.
const (
	OnesOdd Signal = Cells + iota
	OnesMixed
	TwosOdd
	TwosMixed
	Dead
	Alive

	// FirstGate is the output of Gates[0].
	FirstGate
)

// The truth tables of a gate's own inputs, from which any other can be written.
const (
	X uint8 = 0xF0
	Y uint8 = 0xCC
	Z uint8 = 0xAA
)

// A Gate is a function of three signals, or of two if the last is Dead. A gate of
// two is always X&Y, X|Y, X^Y or X&^Y.
type Gate struct {
	Table  uint8
	Inputs [3]Signal
}

// A Circuit computes the next state of a cell. Gates read only earlier signals.
type Circuit struct {
	Gates  []Gate
	Output Signal
}

// Cost returns the gates for each cell, with those that count the lines.
func (c Circuit) Cost(fanIn FanIn) float64 {
	for _, g := range c.Gates {
		if slices.ContainsFunc(g.Inputs[:], func(s Signal) bool { return OnesOdd <= s && s <= TwosMixed }) {
			return float64(len(c.Gates) + [...]int{TwoInputs: 10, ThreeInputs: 6}[fanIn])
		}
	}
	return float64(len(c.Gates))
}

// Computes reports whether the circuit gives a table's result on all 512
// neighbourhoods, whether its lines are rows or columns.
func (c Circuit) Computes(table rule.Table) bool {
	for _, inputs := range arrangements() {
		values := append(make([]rule.Table, 0, len(inputs)+len(c.Gates)), inputs[:]...)
		for _, g := range c.Gates {
			values = append(values, g.evaluate(values))
		}
		if values[c.Output] != table {
			return false
		}
	}
	return true
}

// pruned returns the circuit without the gates that nothing reads.
func (c Circuit) pruned() Circuit {
	needed := make([]bool, int(FirstGate)+len(c.Gates))
	needed[c.Output] = true
	for i := len(c.Gates) - 1; i >= 0; i-- {
		for _, input := range c.Gates[i].Inputs {
			needed[input] = needed[input] || needed[int(FirstGate)+i]
		}
	}
	renamed := make([]Signal, len(needed))
	for s := range FirstGate {
		renamed[s] = s
	}
	var gates []Gate
	for i, g := range c.Gates {
		if needed[int(FirstGate)+i] {
			renamed[int(FirstGate)+i] = FirstGate + Signal(len(gates))
			gates = append(gates, Gate{g.Table, [3]Signal{renamed[g.Inputs[0]], renamed[g.Inputs[1]], renamed[g.Inputs[2]]}})
		}
	}
	return Circuit{gates, renamed[c.Output]}
}
