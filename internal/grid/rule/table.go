package rule

import "math/bits"

// A Neighbourhood has a bit for a cell and for each of the eight round it, in
// the order of Golly's MAP rules:
//
//	256 128  64
//	 32  16   8
//	  4   2   1
type Neighbourhood uint16

// The cells of a neighbourhood.
const (
	SouthEast Neighbourhood = 1 << iota
	South
	SouthWest
	East
	Centre
	West
	NorthEast
	North
	NorthWest

	// Neighbourhoods is how many there are.
	Neighbourhoods = 1 << iota
)

// Neighbours counts the live cells round the centre.
func (n Neighbourhood) Neighbours() int { return bits.OnesCount16(uint16(n &^ Centre)) }

// A Table has a bit for each neighbourhood: the next state of its centre.
type Table [Neighbourhoods / 64]uint64

// TableOf tabulates a function.
func TableOf(next func(Neighbourhood) bool) (t Table) {
	for n := range Neighbourhood(Neighbourhoods) {
		if next(n) {
			t.add(n)
		}
	}
	return t
}

// Next reports whether the centre is alive in the next generation.
func (t Table) Next(n Neighbourhood) bool { return t[n/64]>>(n%64)&1 != 0 }

// Counts has bit n set if a cell is born, or survives, wherever its n live
// neighbours are. The table is totalistic, a B/S rule, if that is all there is to it.
func (t Table) Counts() (birth, survival uint16, totalistic bool) {
	var counts [2]uint16
	totalistic = true
	for state := range counts {
		for count, set := range withCount[moore][state] {
			if t.contains(set) {
				counts[state] |= 1 << count
			} else if t.without(set) != t {
				totalistic = false
			}
		}
	}
	return counts[dead], counts[alive], totalistic
}
