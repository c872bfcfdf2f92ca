package circuit

import (
	"slices"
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

// lineCounts decide the total of nine cells, in a way that depends on how the lines lie.
var lineCounts = []Signal{OnesOdd, OnesMixed, TwosOdd, TwosMixed}

// total returns the four bits of the total of nine cells.
func (b *builder) total() []Signal {
	// Two or more of three bits are set if they are mixed or odd, but not both.
	if b.fanIn == ThreeInputs {
		carry := b.gate((X^Y)&Z, OnesMixed, OnesOdd, TwosOdd)
		return []Signal{OnesOdd, b.gate(parity, OnesMixed, OnesOdd, TwosOdd),
			b.gate(parity, TwosMixed, TwosOdd, carry), b.gate((X^Y)&Z, TwosMixed, TwosOdd, carry)}
	}
	twos, fours := b.xor(OnesMixed, OnesOdd), b.xor(TwosMixed, TwosOdd)
	carry := b.and(twos, TwosOdd)
	return []Signal{OnesOdd, b.xor(twos, TwosOdd), b.xor(fours, carry), b.and(fours, carry)}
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
