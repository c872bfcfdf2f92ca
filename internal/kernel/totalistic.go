package kernel

// The built-in loops for any B/S rule take the rule as the terms of a polynomial.

// A cellFunction is a function of one cell: bit 0 is its value for a dead cell,
// and bit 1 for a live one.
type cellFunction uint8

const (
	never cellFunction = iota
	ifDead
	ifAlive
	always
)

type terms [10]cellFunction

func (b *Board) setTerms(terms *terms) {
	slots := [...]int{never: slotDead, ifDead: slotNotCell, ifAlive: slotCell, always: slotAlive}
	for i, term := range terms[1:9] {
		b.at[atFirstTerm+i] = &b.slot(slots[term])[0]
	}
	copy(b.slot(slotFirstTerm), b.slot(slots[terms[0]]))
	copy(b.slot(slotLastTerm), b.slot(slots[terms[9]]))
}

// termsOf writes a rule as a polynomial in the bits of the total of nine cells:
// the next state is the exclusive or of every term whose index has no bit that
// the total lacks.
func termsOf(birth, survival uint16) *terms {
	terms := new(terms)
	for total := range terms {
		born, survives := birth>>total&1, survival<<1>>total&1
		terms[total] = cellFunction(born | survives<<1)
		for lesser := range total {
			if lesser&^total == 0 {
				terms[total] ^= terms[lesser]
			}
		}
		// A total of 0 has only a dead cell, and 9 only a live one, so these two
		// terms can be constants. That spares the circuit two pointers.
		switch total {
		case 0:
			terms[0] = terms[0] & ifDead * always
		case 9:
			terms[9] = terms[9] >> 1 * always
		}
	}
	return terms
}
