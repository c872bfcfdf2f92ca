package integer

import (
	"math"
	"testing"
)

func TestRoundingOnBothSidesOfZero(t *testing.T) {
	for a := -20; a <= 20; a++ {
		for b := 1; b <= 7; b++ {
			exact := float64(a) / float64(b)
			floor, ceil := int(math.Floor(exact)), int(math.Ceil(exact))
			if FloorDiv(a, b) != floor || CeilDiv(a, b) != ceil || RoundUp(a, b) != ceil*b {
				t.Errorf("%d/%d: got %d, %d and %d", a, b, FloorDiv(a, b), CeilDiv(a, b), RoundUp(a, b))
			}
		}
	}
}

func TestExtremesDoNotOverflow(t *testing.T) {
	if up, down := CeilDiv[int64](math.MaxInt64, 2), FloorDiv[int64](math.MinInt64+1, 2); up != 1<<62 || down != -1<<62 {
		t.Errorf("got %d and %d", up, down)
	}
}
