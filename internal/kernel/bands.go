package kernel

// A Band is a view of one band's plain rows, for callers that gather single
// words rather than strips.
type Band struct{ Even, Odd []byte }

// Band returns a band to fill before [Board.LoadBands].
func (b *Board) Band(band int) Band { return b.bandAt(b.origin, band) }

// LoadBands makes the board ready to step, once its bands are filled.
func (b *Board) LoadBands() { b.convert(b.toPlanes, atTarget, b.origin) }

// peekDistance puts the copy that Peek makes in the unused half of each array.
const peekDistance = 32<<10 + 1024

// Peek copies the cells back into plain rows, for [Board.Peeked], and leaves
// the board fit to step. It may hold at most a quarter of [MostRows].
func (b *Board) Peek() { b.convert(b.toBands, atSource, b.origin+peekDistance) }

// Peeked returns a band as it was at the last Peek, if no step has followed.
func (b *Board) Peeked(band int) Band { return b.bandAt(b.origin+peekDistance, band) }

func (b *Board) bandAt(origin, band int) Band {
	start := origin + band*planeStride
	return Band{b.memory[start:][:b.length()], b.memory[start+Bands*planeStride:][:b.length()]}
}

// convert runs a loop between the planes and the bands that start at an offset.
func (b *Board) convert(move loop, planes, bands int) {
	for _, parity := range [...]int{0, Bands * planeStride} {
		b.at[planes] = &b.memory[b.origin+parity]
		for band := range Bands {
			b.at[atFirstBand+band] = &b.memory[bands+parity+band*planeStride]
		}
		move(&b.at, b.vectorsIn(b.length()), b.vectorSize, 0)
	}
}
