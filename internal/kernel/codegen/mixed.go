package codegen

// ruleOfEachBit steps each bit of a vector by a B/S rule of its own. The rules lie at
// firstTerm, as two vectors for each term of their polynomials: its value for a dead
// cell, and whether a live cell flips that.
func ruleOfEachBit(b *body, near, far sum) func(flank, neighbourhood) *value {
	return b.polynomial(near, far, func(cell *value) func(int) *value {
		return func(total int) *value {
			ifDead := load(at(firstTerm, 2*total*b.bytes))
			if total == 0 || total == 9 { // which are constants
				return ifDead
			}
			return b.flipIf(ifDead, cell, load(at(firstTerm, (2*total+1)*b.bytes)))
		}
	})
}
