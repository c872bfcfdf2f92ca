package codegen

// drawRows takes eight words from the xoshiro256++ stream in each 64-bit lane, and
// combines one with the plain row of each layer. The streams wait in the work area.
func (b *body) drawRows(combine func(word, row *value) *value) {
	var carried [4]*value
	for i := range carried {
		carried[i] = b.carry(load(slot(slotStreams + i)))
	}
	s := carried
	for y := range 8 {
		row := layer(y)
		row.plain = true
		b.store(row, combine(b.add(b.rotateLeft(b.add(s[0], s[3]), 23), s[0]), load(row)))
		shifted, oddWords := b.shiftLeft(s[1], 17), b.xor(s[3], s[1])
		if b.ternary || b.xor3 {
			s[1], s[2] = b.parity(s[1], s[2], s[0]), b.parity(shifted, s[2], s[0])
		} else {
			evenWords := b.xor(s[2], s[0])
			s[1], s[2] = b.xor(s[1], evenWords), b.xor(shifted, evenWords)
		}
		s[0], s[3] = b.xor(s[0], oddWords), b.rotateLeft(oddWords, 45)
	}
	for i, word := range s {
		b.store(slot(slotStreams+i), word)
		b.update(carried[i], word)
	}
}

func (b *body) rotateLeft(x *value, bits uint8) *value {
	if b.Machine == AVX512 {
		return b.emit(opRotateLeft, bits, x)
	}
	return b.or(b.shiftLeft(x, bits), b.shiftRight(x, 64-bits))
}

// takeMarked copies from source to target the cells that the layers' plain rows mark.
func (b *body) takeMarked() {
	for j, marks := range b.transposed(layer) {
		to := plane(target, even, j)
		b.store(to, b.choose(marks, load(plane(source, even, j)), load(to)))
	}
}

// flipMarked flips the cells at target that the layers' plain rows mark.
func (b *body) flipMarked() {
	for j, marks := range b.transposed(layer) {
		to := plane(target, even, j)
		b.store(to, b.xor(marks, load(to)))
	}
}
