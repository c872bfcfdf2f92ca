package chance

import (
	"image"
	"math"
	"slices"
	"testing"
)

// These are the known answers that the generators' authors publish.
func TestGeneratorsGiveThePublishedWords(t *testing.T) {
	const ones = math.MaxUint64
	for _, c := range []struct {
		key     key
		counter uint64
		want    stream
	}{
		{newKey(0, 0, 0, 0), 0, stream{0x09218ebde6c85537, 0x55941f5266d86105, 0x4bd25e16282434dc, 0xee29ec846bd2e40b}},
		{newKey(ones, ones, ones, ones), ones, stream{0x29c24097942bba1b, 0x0371bbfb0f6f4e11, 0x3c231ffa33f83a1c, 0xcd29113fde32d168}},
	} {
		if got := c.key.threefry(c.counter, c.counter, c.counter, c.counter); got != c.want {
			t.Errorf("Threefry gives %x, want %x", got, c.want)
		}
	}
	s := stream{1, 2, 3, 4}
	for _, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205, 9973669472204895162} {
		var got uint64
		if got, s = s.next(); got != want {
			t.Errorf("xoshiro256++ gives %d, want %d", got, want)
		}
	}
}

// The chance that a cell is marked follows from the digits and the table.
func TestEveryProbabilityIsHonoured(t *testing.T) {
	for _, p := range []float64{leastProbability, 1e-12, 1e-9, 1e-6, 0.001, 0.01, 1.0 / 32, 0.0312, 0.1, 0.3, 0.499, 0.5, 0.501, 0.91, 1 - 1e-9} {
		f := newField(p, 1, forFlips)
		var dyadic, missed, below float64
		for _, isSet := range f.Digits {
			if dyadic /= 2; isSet {
				dyadic += 0.5
			}
		}
		logMiss := math.Log1p(-math.Ldexp(1, -f.hits.widthBits-f.hits.heightBits))
		for count, limit := range f.hits.limits {
			upTo := math.Ldexp(float64(limit), -64)
			missed, below = missed+(upTo-below)*math.Expm1(float64(count)*logMiss), upTo
		}
		got, want := dyadic-(1-dyadic)*missed, min(p, 1-p)
		if math.Abs(got-want) > 1e-9*want+0x1p-60 || f.Inverted != (p > 0.5) {
			t.Errorf("%v marks a cell with probability %v", p, got)
		}
	}
}

func TestTinyProbabilitiesStrikeAsOftenAsTheyShouldAndEvenly(t *testing.T) {
	const side, expected = 100_000, 40_000
	for _, p := range []float64{1e-6, 1e-9, 1e-11} {
		f, generations := newField(p, 7, forFlips), int64(math.Round(expected/p/side/side))
		var parts [4][4]float64
		var hits []image.Point
		for generation := range generations {
			hits = f.AppendHits(hits[:0], generation, image.Rect(5, 3, side+5, side+3))
			for _, hit := range hits {
				parts[4*hit.Y/side][4*hit.X/side]++
			}
		}
		var total, chiSquare float64
		for _, count := range slices.Concat(parts[0][:], parts[1][:], parts[2][:], parts[3][:]) {
			total, chiSquare = total+count, chiSquare+(count-expected/16)*(count-expected/16)/(expected/16)
		}
		if math.Abs(total-expected) > 4*math.Sqrt(expected) || chiSquare > 46 { // each has odds under 1 in 10,000
			t.Errorf("%v: %v hits, with a chi-square of %.1f", p, total, chiSquare)
		}
	}
}

func TestRequestsReplaceOnlyWhatTheyGive(t *testing.T) {
	own := Chance{true, 0.5, 0.01, 7}
	for _, c := range []struct {
		request   Request
		own, want Chance
	}{
		{Request{}, None, None},
		{Request{}, own, own},
		{Request{Rate: new(0.0)}, None, Chance{true, 0, 0, 1}},
		{Request{Noise: new(0.0)}, own, Chance{true, 0.5, 0, 7}},
		{Request{Rate: new(1.0), Seed: new(uint64(0))}, own, Chance{true, 1, 0.01, 0}},
		{Request{Rate: new(1.0), Noise: new(0.0)}, own, None},
	} {
		if got, err := c.request.Over(c.own); got != c.want || err != nil {
			t.Errorf("got %v and %v, want %v", got, err, c.want)
		}
	}
}
