package naive

import (
	"math"
	"math/big"
	"math/bits"
)

// This file follows docs/chance.md to the letter, with no thought for speed.

// A field chooses cells with one probability.
type field struct {
	seed, purpose           uint64
	inverted                bool
	digits                  []bool // d1 to dk
	patchWidth, patchHeight int
	limits                  []uint64
}

func newField(p float64, seed, purpose uint64) *field {
	f := &field{seed: seed, purpose: purpose}
	q := uint64(math.Round(math.Ldexp(p, 60)))
	if f.inverted = q > 1<<59; f.inverted {
		q = 1<<60 - q
	}
	k, least := 0, q
	for i := 1; i <= 8; i++ {
		if cost := uint64(i)<<52 + q%(1<<(60-i)); cost < least {
			k, least = i, cost
		}
	}
	for i := 1; i <= k; i++ {
		f.digits = append(f.digits, q>>(60-i)&1 == 1)
	}
	if rest := q % (1 << (60 - k)); rest > 0 {
		b := min(max(66-bits.Len64(rest), 12), 32)
		f.patchWidth, f.patchHeight = 1<<(b-b/2), 1<<(b/2)
		f.limits = poisson(1<<60-q, 1<<60-q+rest, b)
	}
	return f
}

// poisson returns the limits for the mean 2^b ln(over/under), in fixed point.
func poisson(under, over uint64, b int) (limits []uint64) {
	const point = 700
	whole := func(n uint64) *big.Int { return new(big.Int).SetUint64(n) }
	times := func(x, y *big.Int) *big.Int { return new(big.Int).Rsh(new(big.Int).Mul(x, y), point) }
	// ln(x) = 2 artanh((x-1)/(x+1))
	z := new(big.Int).Div(new(big.Int).Lsh(whole(over-under), point), whole(over+under))
	mean := new(big.Int)
	for i, power := uint64(1), z; power.Sign() > 0; i, power = i+2, times(power, times(z, z)) {
		mean.Add(mean, new(big.Int).Div(power, whole(i)))
	}
	mean.Lsh(mean, uint(b+1))

	var sums []*big.Int // of the series for e^mean
	sum := new(big.Int)
	for i, term := uint64(1), new(big.Int).Lsh(whole(1), point); term.Sign() > 0; i++ {
		sum = new(big.Int).Add(sum, term)
		sums, term = append(sums, sum), new(big.Int).Div(times(term, mean), whole(i))
	}
	for _, part := range sums {
		limit := new(big.Int).Div(new(big.Int).Lsh(part, 64), sum).Uint64()
		if limits = append(limits, limit); limit == math.MaxUint64 {
			break
		}
	}
	return limits
}

// choose returns whether each cell is chosen in the step to a generation, row by row.
func (f *field) choose(generation int64, width, height int) []bool {
	marked := make([]bool, width*height)
	for top := 0; top < height; top += 64 {
		for left := 0; left < width; left += 64 {
			next := f.stream(0, generation, left/64, top/64)
			for i := len(f.digits) - 1; i >= 0; i-- {
				for y := top; y < top+64; y++ {
					word := next()
					for x := left; x < min(left+64, width) && y < height; x++ {
						if bit, cell := word>>(x-left)&1 == 1, &marked[y*width+x]; f.digits[i] {
							*cell = *cell || bit
						} else {
							*cell = *cell && bit
						}
					}
				}
			}
		}
	}
	for top := 0; top < height && f.limits != nil; top += f.patchHeight {
		for left := 0; left < width; left += f.patchWidth {
			next := f.stream(1, generation, left/f.patchWidth, top/f.patchHeight)
			var fields []int
			for count, word := 0, next(); word > f.limits[count]; count++ {
				if len(fields) == 0 {
					w := next()
					fields = []int{int(w & 0xffff), int(w >> 16 & 0xffff), int(w >> 32 & 0xffff), int(w >> 48)}
				}
				if x, y := left+fields[0]%f.patchWidth, top+fields[1]%f.patchHeight; x < width && y < height {
					marked[y*width+x] = true
				}
				fields = fields[2:]
			}
		}
	}
	for i := range marked {
		marked[i] = marked[i] != f.inverted
	}
	return marked
}

// stream returns xoshiro256++, with a state from Threefry-4x64-20.
func (f *field) stream(part uint64, generation int64, column, row int) func() uint64 {
	key := [5]uint64{f.seed, f.purpose, part, 0, f.seed ^ f.purpose ^ part ^ 0x1BD11BDAA9FC1A22}
	rotations := [8][2]int{{14, 16}, {52, 57}, {23, 40}, {5, 37}, {25, 33}, {46, 12}, {58, 22}, {32, 32}}
	s := [4]uint64{uint64(generation), uint64(column), uint64(row), 0}
	for round := 0; ; round++ {
		if round%4 == 0 {
			for i := range s {
				s[i] += key[(round/4+i)%5]
			}
			s[3] += uint64(round / 4)
		}
		if round == 20 {
			break
		}
		for pair, rotation := range rotations[round%8] {
			s[2*pair] += s[2*pair+1]
			s[2*pair+1] = bits.RotateLeft64(s[2*pair+1], rotation) ^ s[2*pair]
		}
		s[1], s[3] = s[3], s[1]
	}
	return func() uint64 {
		word, t := bits.RotateLeft64(s[0]+s[3], 23)+s[0], s[1]<<17
		s[2] ^= s[0]
		s[3] ^= s[1]
		s[1] ^= s[2]
		s[0] ^= s[3]
		s[2] ^= t
		s[3] = bits.RotateLeft64(s[3], 45)
		return word
	}
}

// applyChance follows a step, while the generation before is still in the spare cells.
func (b *Board) applyChance() {
	updated, flipped := b.updates.choose(b.generation, b.width, b.height), b.flips.choose(b.generation, b.width, b.height)
	for y := range b.height {
		for x := range b.width {
			if !updated[y*b.width+x] {
				*b.cell(x, y) = b.row(b.spare, y)[x+1]
			}
			if flipped[y*b.width+x] {
				*b.cell(x, y) ^= 1
			}
		}
	}
}
