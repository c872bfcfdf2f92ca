package codegen

// Streams returns how many streams the loops that draw take at once: one for each 64-bit lane
// of two vectors. A stream is a chain of slow operations, and one vector would leave the CPU waiting.
func (m Machine) Streams() int {
	if m.bytes == 8 {
		return 1
	}
	return 2 * m.bytes / 8
}

// startStreams turns the counters at source into the states of streams, by Threefry-4x64-20.
// The work area has what the key adds to each word before every four rounds, and after the last.
func (b *body) startStreams() {
	rotations := [8][2]uint8{{14, 16}, {52, 57}, {23, 40}, {5, 37}, {25, 33}, {46, 12}, {58, 22}, {32, 32}}
	var words [4]*value
	addSubkey := func(subkey int) {
		for i := range words {
			words[i] = b.add(words[i], load(slot(slotSubkeys+4*subkey+i)))
		}
	}
	for i := range words {
		words[i] = load(at(source, 2*i*slotSize))
	}
	for round := range 20 {
		if round%4 == 0 {
			addSubkey(round / 4)
		}
		first, second, by := b.add(words[0], words[1]), b.add(words[2], words[3]), rotations[round%8]
		words = [4]*value{first, b.xor(b.rotateLeft(words[3], by[1]), second), second, b.xor(b.rotateLeft(words[1], by[0]), first)}
	}
	addSubkey(5)
	for i, word := range words {
		b.store(at(source, 2*i*slotSize), word)
	}
}

// drawRows takes eight words from each xoshiro256++ stream, and combines one with the
// plain row of each layer. Between calls the streams wait in the work area.
func (b *body) drawRows(combine func(word, row *value) *value) {
	stored := func(vector, word int) address { return at(work, (slotStreams+2*word)*slotSize+vector*b.bytes) }
	streams := make([][4]*value, 8*b.Streams()/b.bytes)
	for vector := range streams {
		for word := range 4 {
			streams[vector][word] = b.carry(load(stored(vector, word)))
		}
	}
	for y := range 8 {
		for vector, s := range streams {
			row := address{cursor: firstLayer + cursor(y), offset: vector * b.bytes, plain: true}
			b.store(row, combine(b.add(b.rotateLeft(b.add(s[0], s[3]), 23), s[0]), load(row)))
			for word, next := range b.advance(s) {
				b.update(s[word], next)
			}
		}
	}
	for vector, s := range streams {
		for word := range s {
			b.store(stored(vector, word), s[word])
		}
	}
}

// advance returns the next state of xoshiro256.
func (b *body) advance(s [4]*value) (next [4]*value) {
	shifted, oddWords := b.shiftLeft(s[1], 17), b.xor(s[3], s[1])
	if b.ternary || b.xor3 {
		next[1], next[2] = b.parity(s[1], s[2], s[0]), b.parity(shifted, s[2], s[0])
	} else {
		evenWords := b.xor(s[2], s[0])
		next[1], next[2] = b.xor(s[1], evenWords), b.xor(shifted, evenWords)
	}
	next[0], next[3] = b.xor(s[0], oddWords), b.rotateLeft(oddWords, 45)
	return next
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
