package circuit

import (
	"math"
	"math/bits"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// A column is one signal's part of a truth table, with a bit for each row. It is a
// struct so that it stays in registers.
type column struct{ low, high uint64 }

const mostRows = 128

// columnOf picks a row for each of the neighbourhoods.
func columnOf(t *rule.Table, rows []rule.Neighbourhood) column {
	var words [2]uint64
	for i, n := range rows {
		words[i/64] |= t[n/64] >> (n % 64) & 1 << (i % 64)
	}
	return column{words[0], words[1]}
}

func (c column) and(d column) column    { return column{c.low & d.low, c.high & d.high} }
func (c column) andNot(d column) column { return column{c.low &^ d.low, c.high &^ d.high} }
func (c column) or(d column) column     { return column{c.low | d.low, c.high | d.high} }
func (c column) xor(d column) column    { return column{c.low ^ d.low, c.high ^ d.high} }
func (c column) not() column            { return column{^c.low, ^c.high} }
func (c column) isEmpty() bool          { return c.low|c.high == 0 }
func (c column) count() int             { return bits.OnesCount64(c.low) + bits.OnesCount64(c.high) }

// isConstantOn reports whether c is the same in all of those rows.
func (c column) isConstantOn(rows column) bool {
	return rows.and(c).isEmpty() || rows.andNot(c).isEmpty()
}

// information returns the bits needed to say which of so many rows are set.
func information(set, rows int) float32 {
	return logFactorial[rows] - logFactorial[set] - logFactorial[rows-set]
}

var logFactorial = func() (logs [mostRows + 1]float32) {
	for n := 2; n < len(logs); n++ {
		logs[n] = logs[n-1] + float32(math.Log2(float64(n)))
	}
	return logs
}()
