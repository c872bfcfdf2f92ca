package kernel

// Rows moves plain rows, a bit a cell, on and off a board.
type Rows interface {
	// LoadRow fills row y of the board.
	LoadRow(y int, row []byte)
	// StoreRow takes row y of the board.
	StoreRow(y int, row []byte)
}

// chunkSize is how much of each array is converted at once, so that all
// sixteen pieces are still in the L1 cache when they are used again.
const chunkSize = 768

// Load fills the board, asking for its rows in no particular order.
func (b *Board) Load(rows Rows) {
	converted := 0
	for pair := range b.pairs {
		for array := range arrays {
			rows.LoadRow(b.rowOf(array, pair))
		}
		if filled := (pair + 1) * b.rowSize / widest * widest; filled >= converted+chunkSize {
			b.convert(converted, filled, 0)
			converted = filled
		}
	}
	b.convert(converted, b.length(), 0)
}

// Store hands over the board's rows in no particular order, which spoils it.
func (b *Board) Store(rows Rows) {
	converted := 0
	for pair := range b.pairs {
		if needed := (pair + 1) * b.rowSize; needed > converted {
			end := min(needed+chunkSize, b.length()+widest-1) / widest * widest
			b.convert(converted, end, 0)
			converted = end
		}
		for array := range arrays {
			rows.StoreRow(b.rowOf(array, pair))
		}
	}
}

// rowOf returns the plain row that an array holds for a pair, and its number.
func (b *Board) rowOf(array, pair int) (y int, row []byte) {
	band, parity := array%Bands, array/Bands
	return 2*(band*b.pairs+pair) + parity, b.memory[b.origin+array*planeStride+pair*b.rowSize:][:b.rowSize]
}

// A Band is a view of one band's plain rows, for callers that move single
// words and cannot afford a call for each.
type Band struct{ Even, Odd []byte }

// Band returns a band to fill before [Board.LoadBands].
func (b *Board) Band(band int) Band { return b.bandAt(b.origin, band) }

// LoadBands makes the board ready to step, once its bands are filled.
func (b *Board) LoadBands() { b.convert(0, b.length(), 0) }

// peekDistance puts the copy that Peek makes in the unused half of each array.
const peekDistance = planeStride/2/widest*widest + 2048

// Peek copies the cells back into plain rows, for [Board.Peeked], and leaves
// the board fit to step. It may hold at most a quarter of [MostRows].
func (b *Board) Peek() { b.convert(0, b.length(), peekDistance) }

// Peeked returns a band as it was at the last Peek, if no step has followed.
func (b *Board) Peeked(band int) Band { return b.bandAt(b.origin+peekDistance, band) }

func (b *Board) bandAt(origin, band int) Band {
	start := origin + band*planeStride
	return Band{b.memory[start:][:b.length()], b.memory[start+Bands*planeStride:][:b.length()]}
}

// convert turns part of each array from plain rows into planes, or back, and
// writes the result some distance further on.
func (b *Board) convert(start, end, distance int) {
	if start >= end {
		return
	}
	for parity := range 2 {
		from := b.origin + parity*Bands*planeStride + start
		b.at[atSource], b.at[atTarget] = &b.memory[from], &b.memory[from+distance]
		b.transpose(&b.at, b.vectorsIn(end-start), b.vectorSize)
	}
}
