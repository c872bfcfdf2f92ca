package codegen

// ruleOfEachBit steps each bit of a vector by a B/S rule of its own. The rules lie at
// firstTerm, as two vectors for each term of their polynomials: its value for a dead
// cell, and whether a live cell flips that.
func ruleOfEachBit(b *body, near, far sum) func(flank, neighbourhood) *value {
	var vectors [20]*value // which the two cells share, as far as registers allow
	for i := range vectors {
		vectors[i] = load(at(firstTerm, i*b.bytes))
	}
	return b.polynomial(near, far, func(cell *value) func(int) *value {
		return func(total int) *value {
			if total == 0 || total == 9 { // which are constants
				return vectors[2*total]
			}
			return b.flipIf(vectors[2*total], cell, vectors[2*total+1])
		}
	})
}
