package codegen

import "github.com/lifebatch/lifebatch/internal/kernel/circuit"

// A sum counts the live cells in a line of three: ones + 2*twos.
type sum struct{ ones, twos *value }

// add3 is a full adder.
func (b *body) add3(x, y, z *value) sum { return b.adderOf(y, z)(x) }

// adderOf returns a full adder with two of its inputs fixed, so that two lines
// which overlap in those cells share gates.
func (b *body) adderOf(y, z *value) func(x *value) sum {
	if b.ternary {
		// Taking the carry from the parity lets the first gate overwrite x.
		return func(x *value) sum {
			ones := b.parity(x, y, z)
			return sum{ones, b.table(0xD4, y, z, ones)}
		}
	}
	differ := b.xor(y, z)
	if b.selects {
		return func(x *value) sum { return sum{b.xor(differ, x), b.choose(differ, x, y)} }
	}
	both := b.and(y, z)
	return func(x *value) sum { return sum{b.xor(differ, x), b.or(b.and(differ, x), both)} }
}

// A flank is the line on one side of a pair of lines.
type flank struct {
	sum
	// change is the exclusive or of its bits and those of the line beside it. The
	// next pair has the same two lines the other way round, so it shares these gates.
	change sum
	before bool // whether it is beside near, or beside far
}

func (b *body) change(from, to sum) sum {
	return sum{b.xor(from.ones, to.ones), b.xor(from.twos, to.twos)}
}

// flankBefore returns the line before a pair, given the flank after the pair before, if any.
func (b *body) flankBefore(line, near sum, last flank) flank {
	if last == (flank{}) {
		last.change = b.change(line, near)
	}
	return flank{line, last.change, true}
}

func (b *body) flankAfter(line, far sum) flank { return flank{line, b.change(line, far), false} }

// tallyOf counts one bit of three lines' sums: whether an odd number are set, and
// whether they are mixed. The function returned takes the third line.
func (b *body) tallyOf(near, far *value) func(outer, change *value, before bool) (odd, mixed *value) {
	differ := b.xor(near, far)
	return func(outer, change *value, before bool) (odd, mixed *value) {
		switch {
		case b.ternary:
			odd = b.parity(outer, near, far)
			return odd, b.table(0x7E, near, far, odd) // not all equal
		case before: // which lets go of outer sooner
			return b.xor(change, far), b.or(change, differ)
		}
		return b.xor(outer, differ), b.or(change, differ)
	}
}

// A neighbourhood gives the cell so far east and south of the one being stepped.
type neighbourhood func(dx, dy int) *value

// ruleGates step two neighbouring cells. Both have the lines near and far in
// their neighbourhoods; the function returned finishes one of them, given the
// third line on its side.
type ruleGates func(b *body, near, far sum) func(outer flank, cells neighbourhood) *value

// gatesOf uses a circuit that was found for one rule.
func gatesOf(c circuit.Circuit) ruleGates {
	return func(b *body, near, far sum) func(flank, neighbourhood) *value {
		ones, twos := b.tallyOf(near.ones, far.ones), b.tallyOf(near.twos, far.twos)
		return func(outer flank, cells neighbourhood) *value {
			signals := make([]*value, circuit.FirstGate, int(circuit.FirstGate)+len(c.Gates))
			signals[circuit.OnesOdd], signals[circuit.OnesMixed] = ones(outer.ones, outer.change.ones, outer.before)
			signals[circuit.TwosOdd], signals[circuit.TwosMixed] = twos(outer.twos, outer.change.twos, outer.before)
			signals[circuit.Dead], signals[circuit.Alive] = load(slot(slotDead)), load(slot(slotAlive))
			read := func(s circuit.Signal) *value {
				if signals[s] == nil {
					signals[s] = cells(1-int(s)%3, 1-int(s)/3)
				}
				return signals[s]
			}
			for _, g := range c.Gates {
				signals = append(signals, b.gate(g, read))
			}
			return read(c.Output)
		}
	}
}

func (b *body) gate(g circuit.Gate, read func(circuit.Signal) *value) *value {
	x, y := read(g.Inputs[0]), read(g.Inputs[1])
	switch g.Table {
	case circuit.X & circuit.Y:
		return b.and(x, y)
	case circuit.X | circuit.Y:
		return b.or(x, y)
	case circuit.X ^ circuit.Y:
		return b.xor(x, y)
	case circuit.X &^ circuit.Y:
		return b.andNot(x, y)
	}
	return b.table(g.Table, x, y, read(g.Inputs[2]))
}

// life is B3/S23: 15.5 two-input gates a cell with the line sums, or 7.5
// three-input gates.
func life(b *body, near, far sum) func(flank, neighbourhood) *value {
	if b.ternary {
		e := b.table(0x17, far.twos, near.twos, near.ones)
		f := b.table(0x96, e, far.twos, near.twos)
		g := b.table(0x81, f, far.ones, near.ones)
		return func(outer flank, cells neighbourhood) *value {
			t := b.table(0x69, far.ones, near.ones, outer.ones)
			u := b.table(0xCA, g, t, f)
			v := b.table(0x6B, e, u, outer.twos)
			return b.table(0x0B, v, t, cells(0, 0))
		}
	}
	ones := b.tallyOf(near.ones, far.ones)
	y := b.xor(near.twos, far.twos)
	z := b.and(near.twos, far.twos)
	w := b.xor(near.ones, y)
	return func(outer flank, cells neighbourhood) *value {
		t, m := ones(outer.ones, outer.change.ones, outer.before)
		alive := b.and(b.or(t, cells(0, 0)), b.xor(b.or(m, w), z))
		return b.andNot(alive, b.parity(m, y, outer.twos))
	}
}

// totalistic is any B/S rule, for where none can be compiled. Each term of its polynomial
// is one of the four functions of the cell itself. The circuit writes those to memory
// and the rule aims a pointer at one of them, so choosing costs no gate.
func totalistic(b *body, near, far sum) func(flank, neighbourhood) *value {
	return b.polynomial(near, far, func(cell *value) func(int) *value {
		b.store(slot(slotCell), cell)
		b.store(slot(slotNotCell), b.xor(cell, load(slot(slotAlive))))
		return func(total int) *value {
			switch total {
			case 0:
				return load(slot(slotFirstTerm))
			case 9:
				return load(slot(slotLastTerm))
			}
			return load(at(firstTerm+cursor(total-1), 0))
		}
	})
}

// polynomial counts all nine cells, and evaluates a polynomial over GF(2) in the
// bits of that total. Its ten terms depend on the cell itself.
func (b *body) polynomial(near, far sum, termsOf func(cell *value) func(total int) *value) func(flank, neighbourhood) *value {
	ones := b.xor(near.ones, far.ones)
	upper := b.add3(b.and(near.ones, far.ones), near.twos, far.twos)
	return func(outer flank, cells neighbourhood) *value {
		term := termsOf(cells(0, 0))
		// The total is odd + 2*twos.ones + 4*(twos.twos + upper.twos).
		odd := b.xor(ones, outer.ones)
		twos := b.add3(b.and(ones, outer.ones), upper.ones, outer.twos)
		pair := func(total int) *value { return b.flipIf(term(total), odd, term(total+1)) }
		quad := func(total int) *value { return b.flipIf(pair(total), twos.ones, pair(total+2)) }
		if b.ternary {
			fours := b.table(0x28, twos.twos, upper.twos, quad(4))
			eights := b.table(0x80, twos.twos, upper.twos, pair(8))
			return b.parity(quad(0), fours, eights)
		}
		next := b.flipIf(quad(0), b.xor(twos.twos, upper.twos), quad(4))
		return b.flipIf(next, b.and(twos.twos, upper.twos), pair(8))
	}
}
