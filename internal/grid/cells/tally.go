package cells

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// A Tally is the population and checksum of some rows. Tallies add up in any
// order, so the digest cannot depend on workers, frames or ranks.
//
// Digests are stored in snapshots and promised to scripts: the method here
// must never change.
type Tally struct {
	Population int64
	high, low  uint64
}

// AddRow counts row y, given packed with zero padding.
func (t *Tally) AddRow(y int, packed []byte) {
	hash := xxh3.Hash128Seed(packed, uint64(y))
	t.Add(Tally{Population: CountBits(packed), high: hash.Hi, low: hash.Lo})
}

// AddHash is [Tally.AddRow] for a caller that has the row's hash. It counts no population.
func (t *Tally) AddHash(hash xxh3.Uint128) { t.Add(Tally{high: hash.Hi, low: hash.Lo}) }

// A RowTally is [Tally.AddRow] for a row that comes in pieces.
type RowTally struct {
	hash       *xxh3.Hasher128
	population int64
}

// NewRowTally starts on row y.
func NewRowTally(y int) *RowTally { return &RowTally{hash: xxh3.NewSeed128(uint64(y))} }

// Add counts the row's next bytes.
func (r *RowTally) Add(piece []byte) {
	r.hash.Write(piece)
	r.population += CountBits(piece)
}

// Tally returns the tally of the row, once all its pieces are added.
func (r *RowTally) Tally() Tally {
	hash := r.hash.Sum128()
	return Tally{Population: r.population, high: hash.Hi, low: hash.Lo}
}

// Add counts the rows of another tally.
func (t *Tally) Add(other Tally) {
	t.Population += other.Population
	t.high += other.high
	t.low += other.low
}

// Total returns the sum of every rank's tally. It is collective.
func (t Tally) Total(ranks comm.Comm) Tally {
	sums := []uint64{uint64(t.Population), t.high, t.low}
	ranks.Sum(sums)
	return Tally{int64(sums[0]), sums[1], sums[2]}
}

// Digest identifies a torus of that size, once all its rows are counted.
func (t Tally) Digest(width, height int) [16]byte {
	var message []byte
	for _, value := range []uint64{uint64(width), uint64(height), t.high, t.low} {
		message = binary.LittleEndian.AppendUint64(message, value)
	}
	return xxh3.Hash128(message).Bytes()
}

// Tally counts the whole torus. It is collective.
func (g *Grid) Tally() Tally {
	var total Tally
	var mu sync.Mutex
	g.InParallel(func(top, end int) {
		var part Tally
		buffer := g.NewPieceBuffer()
		for y := g.top + top; y < g.top+end; y++ {
			g.addRowTo(&part, y, buffer)
		}
		mu.Lock()
		defer mu.Unlock()
		total.Add(part)
	})
	return total.Total(g.ranks)
}

func (g *Grid) addRowTo(t *Tally, y int, buffer []byte) {
	if len(buffer) == g.PackedSize() {
		g.Pack(y, buffer)
		t.AddRow(y, buffer)
		return
	}
	row := NewRowTally(y)
	for piece := range g.Pieces(y, buffer) {
		row.Add(piece)
	}
	t.Add(row.Tally())
}

// NewPieceBuffer returns a buffer for [Grid.Pieces]: a packed row, or part of a
// long one. On a flat torus a whole row would be a second copy of the cells.
func (g *Grid) NewPieceBuffer() []byte { return make([]byte, min(g.PackedSize(), 256<<10)) }

// Pieces is [Grid.Pack], a bufferful at a time, for a row that this rank owns.
func (g *Grid) Pieces(y int, buffer []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for stored := range slices.Chunk(g.Line(y - g.top)[:g.PackedSize()], len(buffer)) {
			mirrorBytes(buffer, stored)
			if !yield(buffer[:len(stored)]) {
				return
			}
		}
	}
}

// UnpackPiece is [Grid.Unpack] for the bytes of a row from offset on.
func (g *Grid) UnpackPiece(y, offset int, piece []byte) {
	if !g.owns(y) {
		return
	}
	g.markEdited()
	line := g.Line(y - g.top)
	mirrorBytes(line[offset:], piece)
	g.ClearPadding(line)
}

// Population counts the live cells of the whole torus. It is collective.
func (g *Grid) Population() int64 {
	var total Tally
	var mu sync.Mutex
	g.InParallel(func(top, end int) {
		count := CountBits(g.Lines(top, end))
		mu.Lock()
		defer mu.Unlock()
		total.Population += count
	})
	return total.Total(g.ranks).Population
}

// CountBits returns the number of bits that are set.
func CountBits(data []byte) int64 {
	var count int64
	for ; len(data) >= 8; data = data[8:] {
		count += int64(bits.OnesCount64(binary.LittleEndian.Uint64(data)))
	}
	for _, b := range data {
		count += int64(bits.OnesCount8(b))
	}
	return count
}
