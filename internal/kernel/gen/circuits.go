package main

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

// A circuit steps two neighbouring cells. Both have the lines near and far in
// their neighbourhoods; the function returned finishes one of them, given the
// third line on its side.
type circuit func(b *body, near, far sum) func(outer sum, cell *value) *value

// life is B3/S23: 16 two-input gates a cell with the line sums, or 7.5
// three-input gates.
func life(b *body, near, far sum) func(sum, *value) *value {
	if b.ternary {
		e := b.table(0x17, far.twos, near.twos, near.ones)
		f := b.table(0x96, e, far.twos, near.twos)
		g := b.table(0x81, f, far.ones, near.ones)
		return func(outer sum, cell *value) *value {
			t := b.table(0x69, far.ones, near.ones, outer.ones)
			u := b.table(0xCA, g, t, f)
			v := b.table(0x6B, e, u, outer.twos)
			return b.table(0x0B, v, t, cell)
		}
	}
	x := b.xor(near.ones, far.ones)
	y := b.xor(near.twos, far.twos)
	z := b.and(near.twos, far.twos)
	w := b.xor(near.ones, y)
	return func(outer sum, cell *value) *value {
		t := b.xor(outer.ones, x)
		m := b.or(b.xor(near.ones, t), x)
		alive := b.and(b.or(t, cell), b.xor(b.or(m, w), z))
		return b.andNot(alive, b.parity(m, y, outer.twos))
	}
}

// anyRule is any B/S rule. It counts all nine cells, and evaluates a
// polynomial over GF(2) in the bits of that total. Each of the ten terms is one
// of the four functions of the cell itself. The circuit writes those to memory
// and the rule aims a pointer at one of them, so choosing costs no gate.
func anyRule(b *body, near, far sum) func(sum, *value) *value {
	ones := b.xor(near.ones, far.ones)
	upper := b.add3(b.and(near.ones, far.ones), near.twos, far.twos)
	term := func(total int) *value {
		switch total {
		case 0:
			return load(slot(slotFirstTerm))
		case 9:
			return load(slot(slotLastTerm))
		}
		return load(at(firstTerm+cursor(total-1), 0))
	}
	return func(outer sum, cell *value) *value {
		b.store(slot(slotCell), cell)
		b.store(slot(slotNotCell), b.xor(cell, load(slot(slotAlive))))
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
