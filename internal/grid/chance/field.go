package chance

import "math"

// Side is the width and the height of a square, whose cells share a stream.
const Side = 64

// What a field is for, and which of its parts a stream serves. Both are in the key.
const (
	forUpdates, forFlips = 0, 1
	forDigits, forHits   = 0, 1
)

// Probabilities are whole multiples of 2^-precision.
const precision = 60

// A Field chooses each cell of each generation independently, with one probability.
//
// It marks the rarer outcome, in two parts. The first few binary digits of the
// probability cost a random bit a cell each: see [Field.Digits]. What remains is
// small, and is cheaper to scatter as single hits: see [Field.AppendHits]. A cell
// is marked if either part marks it.
type Field struct {
	// Inverted says that the marked cells are those that are not chosen.
	Inverted bool

	// Digits has the probability's first binary digits, the last first, which is set.
	// Each row of a square starts as 0. For each digit, each row in turn takes a word
	// from the square's stream: by OR if the digit is set, and otherwise by AND.
	Digits []bool

	// Subkeys is the schedule of the Threefry key that starts the squares' streams, which the
	// kernels run. A square's counter is the generation, its column, its row and 0.
	Subkeys [6 * 4]uint64

	share float64
	hits  hits
}

func newField(probability float64, seed, purpose uint64) *Field {
	const one = 1 << precision
	f := &Field{Subkeys: newKey(seed, purpose, forDigits, 0).schedule()}
	q := uint64(math.Round(probability * one))
	if q > one/2 {
		f.Inverted, q = true, one-q
	}
	f.share = float64(q) / one
	digits := cheapestDigits(q)
	for i := range digits {
		f.Digits = append(f.Digits, q>>(precision-digits+i)&1 == 1)
	}
	// Hits matter only on the cells that the digits leave, so the rest is a share of those.
	rest := q % (one >> digits)
	f.hits = newHits(newKey(seed, purpose, forHits, 0), rest, one-(q-rest))
	return f
}

// cheapestDigits returns how many digits to draw. It weighs one as much as a hit on every
// 256th cell. The choice decides the cells, so it cannot be tuned.
func cheapestDigits(q uint64) (best int) {
	cost := func(digits int) uint64 { return uint64(digits)<<(precision-8) + q%(1<<(precision-digits)) }
	for digits := 1; digits <= 8; digits++ {
		if cost(digits) < cost(best) {
			best = digits
		}
	}
	return best
}

// Share returns the probability that a cell is marked, which is at most a half.
func (f *Field) Share() float64 { return f.share }
