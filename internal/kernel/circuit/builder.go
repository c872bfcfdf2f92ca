package circuit

import (
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// FanIn is the most inputs of a gate that takes one instruction.
type FanIn int

const (
	TwoInputs   FanIn = 2
	ThreeInputs FanIn = 3 // any function of them, as with AVX-512
)

const (
	parity   = X ^ Y ^ Z
	majority = X&Y | X&Z | Y&Z
)

// A builder adds gates to a circuit, and knows the value of every signal.
type builder struct {
	fanIn  FanIn
	gates  []Gate
	values []rule.Table
}

func newBuilder(fanIn FanIn) *builder {
	return &builder{fanIn: fanIn, values: append(make([]rule.Table, 0, 64), arrangements()[0][:]...)}
}

func (b *builder) gate(table uint8, x, y, z Signal) Signal {
	g := Gate{table, [3]Signal{x, y, z}}
	b.gates, b.values = append(b.gates, g), append(b.values, g.evaluate(b.values))
	return Signal(len(b.values) - 1)
}

func (b *builder) and(x, y Signal) Signal { return b.gate(X&Y, x, y, Dead) }
func (b *builder) or(x, y Signal) Signal  { return b.gate(X|Y, x, y, Dead) }
func (b *builder) xor(x, y Signal) Signal { return b.gate(X^Y, x, y, Dead) }

// add3 is a full adder.
func (b *builder) add3(x, y, z Signal) (ones, twos Signal) {
	if b.fanIn == ThreeInputs {
		return b.gate(parity, x, y, z), b.gate(majority, x, y, z)
	}
	differ := b.xor(x, y)
	return b.xor(differ, z), b.or(b.and(x, y), b.and(differ, z))
}

// derive adds gates that read the given signals, and returns one that equals want
// wherever care is set, or is its opposite there. It fails if the signals do not
// decide want, or take too many combinations of values.
func (b *builder) derive(want, care rule.Table, given []Signal, effort int) (_ Signal, ok bool) {
	classes := b.classes(care, given)
	if len(classes) > mostRows {
		return 0, false
	}
	samples := make([]rule.Neighbourhood, len(classes))
	for i, class := range classes {
		if part := and(class, want); part != class && part != (rule.Table{}) {
			return 0, false
		}
		samples[i] = firstOf(class)
	}

	names := append([]Signal{Dead}, given...)
	s := search{fanIn: b.fanIn}
	for _, name := range names {
		s.signals = append(s.signals, columnOf(&b.values[name], samples))
	}
	output := s.run(goal{columnOf(&want, samples), columnOf(&everywhere, samples)}, effort)
	for _, g := range s.gates {
		names = append(names, b.gate(g.Table, names[g.Inputs[0]], names[g.Inputs[1]], names[g.Inputs[2]]))
	}
	return names[output], true
}

// classes groups some neighbourhoods by the values that the signals take on them.
func (b *builder) classes(among rule.Table, signals []Signal) []rule.Table {
	classes := append(make([]rule.Table, 0, 64), among)
	for _, s := range signals {
		for i, class := range classes {
			if part := and(class, b.values[s]); part != class && part != (rule.Table{}) {
				classes = append(classes, xor(class, part))
				classes[i] = part
			}
		}
	}
	return classes
}

// finish returns the circuit in which output, or its opposite, computes a table.
//
// So far a gate may be any function. Making each one dead where all cells are dead
// leaves only those that are single instructions, and one inversion at the end.
func (b *builder) finish(output Signal, table rule.Table) Circuit {
	c := Circuit{slices.Clone(b.gates), output}.pruned()
	inverted := make([]uint64, int(FirstGate)+len(c.Gates))
	for i := range c.Gates {
		g := &c.Gates[i]
		x, y, z := uint64(X)^inverted[g.Inputs[0]], uint64(Y)^inverted[g.Inputs[1]], uint64(Z)^inverted[g.Inputs[2]]
		if g.Inputs[2] == Dead {
			z = 0
		}
		if g.Table = uint8(LookUp(g.Table, x, y, z)); g.Table&1 != 0 {
			g.Table, inverted[int(FirstGate)+i] = ^g.Table, 0xFF
		}
		if g.Table == Y&^X {
			g.Table, g.Inputs[0], g.Inputs[1] = X&^Y, g.Inputs[1], g.Inputs[0]
		}
	}
	if !table.Next(0) {
		return c
	}
	if last := len(c.Gates) - 1; last >= 0 && c.Gates[last].Inputs[2] != Dead {
		c.Gates[last].Table ^= 0xFF
		return c
	}
	return Circuit{append(c.Gates, Gate{X ^ Y, [3]Signal{c.Output, Alive, Dead}}), FirstGate + Signal(len(c.Gates))}
}
