package kernel

import "github.com/lifebatch/lifebatch/internal/grid/rule"

// A cellFunction is a function of one cell: bit 0 is its value for a dead cell,
// and bit 1 for a live one.
type cellFunction uint8

const (
	never cellFunction = iota
	ifDead
	ifAlive
	always
)

// SetRule chooses the circuit for the steps to come.
func (b *Board) SetRule(r rule.Rule) {
	if b.isLife = r == rule.Life; b.isLife {
		b.step, b.stepWindows, b.stepSoups = b.stepLife, b.stepLifeWindows, b.stepLifeSoups
		return
	}
	b.step, b.stepWindows, b.stepSoups = b.stepAnyRule, b.stepAnyRuleWindows, b.stepAnyRuleSoups
	slots := [...]int{never: slotDead, ifDead: slotNotCell, ifAlive: slotCell, always: slotAlive}
	terms := termsOf(r)
	for i, term := range terms[1:9] {
		b.at[atFirstTerm+i] = &b.slot(slots[term])[0]
	}
	copy(b.slot(slotFirstTerm), b.slot(slots[terms[0]]))
	copy(b.slot(slotLastTerm), b.slot(slots[terms[9]]))
}

// termsOf writes a rule as a polynomial in the bits of the total of nine cells:
// the next state is the exclusive or of every term whose index has no bit that
// the total lacks.
func termsOf(r rule.Rule) (terms [10]cellFunction) {
	birth, survival, _ := r.Table().Counts()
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
