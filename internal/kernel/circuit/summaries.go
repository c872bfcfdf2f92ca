package circuit

import (
	"math/bits"
	"slices"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A summary is a few signals that hold all that some family of rules needs to
// know of a neighbourhood.

// The cells, as signals.
const (
	southEast Signal = iota
	south
	southWest
	east
	centre
	west
	northEast
	north
	northWest
)

var neighbours = []Signal{north, east, south, west, northWest, northEast, southEast, southWest}

// total sums the three lines into the low two bits of the total of nine cells, and
// two signals that decide the rest. Those two depend on how the lines lie.
func (b *builder) total() (low, rest []Signal) {
	if b.fanIn == ThreeInputs {
		ones, carry := b.add3(NearOnes, FarOnes, OuterOnes)
		twos, fours := b.add3(NearTwos, FarTwos, OuterTwos)
		return []Signal{ones, b.xor(carry, twos)}, []Signal{carry, fours}
	}
	pairOnes := b.xor(NearOnes, FarOnes)
	pairTwos, pairFours := b.add3(NearTwos, FarTwos, b.and(NearOnes, FarOnes))
	ones, carry := b.xor(pairOnes, OuterOnes), b.and(pairOnes, OuterOnes)
	differ := b.xor(pairTwos, OuterTwos)
	unequal := b.or(differ, b.xor(pairTwos, carry))
	twosXorFours := b.xor(unequal, pairFours) // a gate cheaper than the fours bit
	return []Signal{ones, b.xor(differ, carry)}, []Signal{twosXorFours, pairFours}
}

// totalBit returns a bit of the total of nine cells, or its opposite, from what total gave.
func (b *builder) totalBit(bit int, total []Signal) Signal {
	want := rule.TableOf(func(n rule.Neighbourhood) bool { return bits.OnesCount16(uint16(n))>>bit&1 != 0 })
	signal, _ := b.derive(want, everywhere, total, 0)
	return signal
}

// count returns the bits of the number of live cells among some.
func (b *builder) count(cells []Signal) (digits []Signal) {
	for len(cells) > 0 {
		sum, carries := cells[0], []Signal(nil)
		for cells = cells[1:]; len(cells) >= 2; cells = cells[2:] {
			var carry Signal
			sum, carry = b.add3(sum, cells[0], cells[1])
			carries = append(carries, carry)
		}
		if len(cells) == 1 {
			sum, carries = b.xor(sum, cells[0]), append(carries, b.and(sum, cells[0]))
		}
		digits, cells = append(digits, sum), carries
	}
	return digits
}

// shape returns signals that differ for any two sets of neighbours that are not
// turns or mirror images of each other, and seldom otherwise.
func (b *builder) shape() (signals []Signal) {
	found := shapeCircuits[b.fanIn]
	names := slices.Clone(neighbours)
	for _, g := range found.gates {
		z := Dead
		if len(g) > 3 {
			z = names[g[3]]
		}
		names = append(names, b.gate(g[0], names[g[1]], names[g[2]], z))
	}
	for _, output := range found.outputs {
		signals = append(signals, names[output])
	}
	return signals
}
