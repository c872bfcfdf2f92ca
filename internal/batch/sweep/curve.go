package sweep

import (
	"bufio"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// moments are the sum of some populations, and the high and low words of the sum of
// their squares. Whole numbers add up alike in any order and on any CPU.
type moments [3]uint64

func (m *moments) add(other moments) {
	low, carry := bits.Add64(m[2], other[2], 0)
	*m = moments{m[0] + other[0], m[1] + other[1] + carry, low}
}

func momentsOf(population uint64) moments {
	high, low := bits.Mul64(population, population)
	return moments{population, high, low}
}

// standardError is that of the mean of n populations, where n is at least 2.
func (m moments) standardError(n int64) float64 {
	var spread, term big.Int // n times the sum of squares, less the sum squared
	spread.SetUint64(m[1]).Lsh(&spread, 64).Add(&spread, term.SetUint64(m[2]))
	spread.Mul(&spread, term.SetInt64(n))
	term.SetUint64(m[0])
	rounded, _ := spread.Sub(&spread, term.Mul(&term, &term)).Float64()
	return math.Sqrt(rounded/float64(n-1)) / float64(n)
}

// A curve sums the populations of one class's soups over time. A soup that has settled goes
// on round its cycle, so that every row is of all soups, and none is biased to the long-lived.
type curve struct {
	End  int64     `json:"end"`  // the generation at which the last soup ended
	Rows []moments `json:"rows"` // at the generations that are due before that

	// Cycles has, for each period, the sums at each remainder of the generation.
	Cycles map[int][]moments `json:"cycles"`
}

// add counts a soup that ended at a generation, given all the generations at which it or
// any other has a population due.
func (c *curve) add(generations []int64, end int64, due, cycle []uint64) {
	for len(c.Rows) < len(due) {
		c.Rows = append(c.Rows, c.afterEnd(generations[len(c.Rows)]))
	}
	for i, population := range due {
		c.Rows[i].add(momentsOf(population))
	}
	period := len(cycle)
	for i := len(due); i < len(c.Rows); i++ {
		c.Rows[i].add(momentsOf(cycle[max(generations[i]-end, 0)%int64(period)]))
	}
	if c.Cycles == nil {
		c.Cycles = map[int][]moments{}
	}
	if len(c.Cycles[period]) != period {
		c.Cycles[period] = make([]moments, period)
	}
	for i, population := range cycle {
		c.Cycles[period][(int(end%int64(period))+i)%period].add(momentsOf(population))
	}
	c.End = max(c.End, end)
}

// afterEnd returns the sums at a generation by which all soups so far have ended.
func (c *curve) afterEnd(generation int64) (sums moments) {
	for _, cycle := range c.Cycles {
		if len(cycle) > 0 {
			sums.add(cycle[generation%int64(len(cycle))])
		}
	}
	return sums
}

func statsHeader(listed []string) string {
	return strings.Join(slices.Concat([]string{"width,height,soup"}, listed, []string{"generation,soups,density_mean,density_stderr\n"}), ",")
}

// writeRows writes the CSV of a class, of which all soups have been added.
func (c *curve) writeRows(out *bufio.Writer, generations []int64, class Class, soups int64) {
	key := strings.Join(append(class.fields(), class.Listed()...), ",") + ","
	row := func(generation int64, sums moments) {
		text := append(strconv.AppendInt(append(out.AvailableBuffer(), key...), generation, 10), ',')
		text = append(strconv.AppendInt(text, soups, 10), ',')
		text = append(strconv.AppendFloat(text, float64(sums[0])/(float64(soups)*area(class.Size)), 'f', -1, 64), ',')
		if soups > 1 {
			text = strconv.AppendFloat(text, sums.standardError(soups)/area(class.Size), 'f', -1, 64)
		}
		out.Write(append(text, '\n')) // Flush reports a failure
	}
	for i, sums := range c.Rows {
		row(generations[i], sums)
	}
	row(c.End, c.afterEnd(c.End))
}
