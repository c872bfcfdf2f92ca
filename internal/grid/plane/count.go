package plane

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// A Count is a number of cells. Its 128 bits hold the whole plane's.
type Count struct{ High, Low uint64 }

// CountOf returns the count for a number that is not negative.
func CountOf(cells int64) Count { return Count{Low: uint64(cells)} }

// Add returns the sum.
func (c Count) Add(other Count) Count {
	low, carry := bits.Add64(c.Low, other.Low, 0)
	return Count{c.High + other.High + carry, low}
}

// Int64 returns the count if it fits, and otherwise the greatest int64.
func (c Count) Int64() (count int64, fits bool) {
	if c.High != 0 || c.Low > math.MaxInt64 {
		return math.MaxInt64, false
	}
	return int64(c.Low), true
}

// Float64 returns the count, rounded.
func (c Count) Float64() float64 { return float64(c.High)*(1<<64) + float64(c.Low) }

// Big returns the count as a new big integer.
func (c Count) Big() *big.Int {
	n := new(big.Int).SetUint64(c.High)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(c.Low))
}

// String returns the count in decimal.
func (c Count) String() string {
	if c.High == 0 {
		return strconv.FormatUint(c.Low, 10)
	}
	return c.Big().String()
}

// MarshalJSON writes the count as a number, with every digit.
func (c Count) MarshalJSON() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalJSON is the reverse of [Count.MarshalJSON].
func (c *Count) UnmarshalJSON(text []byte) error {
	count, ok := ParseCount(string(text))
	if !ok {
		return fmt.Errorf("%.50q is not a number of cells", text)
	}
	*c = count
	return nil
}

// ParseCount is the reverse of [Count.String].
func ParseCount(text string) (c Count, ok bool) {
	if low, err := strconv.ParseUint(text, 10, 64); err == nil {
		return Count{Low: low}, true
	}
	n, ok := new(big.Int).SetString(text, 10)
	if !ok || n.Sign() < 0 || n.BitLen() > 128 {
		return Count{}, false
	}
	bytes := n.FillBytes(make([]byte, 16))
	return Count{binary.BigEndian.Uint64(bytes), binary.BigEndian.Uint64(bytes[8:])}, true
}
