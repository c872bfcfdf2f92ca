package chance

import (
	"image"
	"math"
	"math/big"
	"math/bits"
)

// hits are the sparse part of a field. Each patch of the grid takes a Poisson number
// of them, at uniform positions that may repeat. That makes cells exactly independent.
// Rarer hits have larger patches, so a stream is never started for nothing.
type hits struct {
	key                   key
	widthBits, heightBits int         // of a patch
	limits                []uint64    // the greatest word that gives each number of hits; nil for none
	guide                 [256]uint16 // the least number, by the word's top byte
}

// newHits returns hits that mark a cell with probability rest/outOf.
func newHits(k key, rest, outOf uint64) hits {
	if rest == 0 {
		return hits{}
	}
	areaBits := 12
	for areaBits < 32 && rest < 1<<(precision+5-areaBits) { // until 32 hits are expected
		areaBits++
	}
	h := hits{key: k, widthBits: (areaBits + 1) / 2, heightBits: areaBits / 2, limits: poissonLimits(rest, outOf, areaBits)}
	count := 0
	for top := range h.guide {
		for h.limits[count]>>56 < uint64(top) {
			count++
		}
		h.guide[top] = uint16(count)
	}
	return h
}

// poissonLimits returns 2^64 times the distribution function of the hits on 2^areaBits
// cells. Package big gives the same digits on every machine, which package math does not.
func poissonLimits(rest, outOf uint64, areaBits int) (limits []uint64) {
	const mantissaBits = 192
	number := func(n uint64) *big.Float { return new(big.Float).SetPrec(mantissaBits).SetUint64(n) }
	r := number(0).Quo(number(rest), number(outOf))

	mean := number(0) // -ln(1-r) for each cell
	for i, power := uint64(1), number(0).Set(r); power.MantExp(nil) > r.MantExp(nil)-mantissaBits; i++ {
		mean.Add(mean, number(0).Quo(power, number(i)))
		power.Mul(power, r)
	}
	mean.SetMantExp(mean, areaBits)

	term := number(0).Sub(number(1), r) // squared until it is the probability of no hit at all
	for range areaBits {
		term.Mul(term, term)
	}
	term.SetMantExp(term, 64)
	for count, sum := uint64(1), number(0); ; count++ {
		limit, _ := sum.Add(sum, term).Uint64()
		if limits = append(limits, limit); limit == math.MaxUint64 {
			return limits
		}
		term.Quo(term.Mul(term, mean), number(count))
	}
}

// start returns the number of hits on a patch, and the stream of their positions.
func (h *hits) start(generation int64, column, row int) (count int, s stream) {
	word, s := h.key.threefry(uint64(generation), uint64(column), uint64(row), 0).next()
	for count = int(h.guide[word>>56]); word > h.limits[count]; count++ {
	}
	return count, s
}

// eachPatch visits the patches that overlap an area.
func (h *hits) eachPatch(generation int64, area image.Rectangle, visit func(corner image.Point, count int, s stream)) {
	if h.limits == nil || area.Empty() {
		return
	}
	for row := area.Min.Y >> h.heightBits; row <= (area.Max.Y-1)>>h.heightBits; row++ {
		for column := area.Min.X >> h.widthBits; column <= (area.Max.X-1)>>h.widthBits; column++ {
			count, s := h.start(generation, column, row)
			visit(image.Pt(column<<h.widthBits, row<<h.heightBits).Sub(area.Min), count, s)
		}
	}
}

// A word places two hits. Of each 16 bits, a patch uses as many of the lowest as it needs.
//
//	63       48 47       32 31       16 15        0
//	+----------+-----------+-----------+----------+
//	| second y | second x  |  first y  | first x  |
//	+----------+-----------+-----------+----------+
func (h *hits) positionMask() uint64 {
	return (1<<h.widthBits - 1 | (1<<h.heightBits-1)<<16) * (1<<32 + 1)
}

// AppendHits lists the hits on an area in the step to a generation, counting from its
// corner. A cell may be listed more than once, and is marked all the same.
func (f *Field) AppendHits(list []image.Point, generation int64, area image.Rectangle) []image.Point {
	mask, width, height := f.hits.positionMask(), uint(area.Dx()), uint(area.Dy())
	f.hits.eachPatch(generation, area, func(corner image.Point, count int, s stream) {
		var word uint64
		for i := range count {
			if word >>= 32; i&1 == 0 {
				word, s = s.next()
				word &= mask
			}
			if x, y := corner.X+int(uint16(word)), corner.Y+int(uint16(word>>16)); uint(y) < height && uint(x) < width {
				list = append(list, image.Pt(x, y))
			}
		}
	})
	return list
}

// PatchHeight returns the rows of a patch, a power of two. It is quickest to ask for hits on whole ones.
func (f *Field) PatchHeight() int { return max(Side, 1<<f.hits.heightBits) }

// Slack is how many bytes MarkHits may spoil after each row.
const Slack = 32

// MarkHits sets the bits of [Field.AppendHits] in plain rows that hold the area,
// which is of whole squares.
func (f *Field) MarkHits(rows []byte, stride int, generation int64, area image.Rectangle) {
	h, size := &f.hits, area.Size()
	mask, patch := h.positionMask(), image.Pt(1<<h.widthBits, 1<<h.heightBits)
	h.eachPatch(generation, area, func(corner image.Point, count int, s stream) {
		if end := corner.Add(patch); min(corner.X, corner.Y) >= 0 && end.X <= size.X+8*Slack && end.Y <= size.Y {
			markWhole(rows[corner.Y*stride+corner.X/8:], uint64(stride), mask, count, s)
		} else {
			markPart(rows, stride, size, corner, mask, count, s)
		}
	})
}

// bitOf spares a shift by a variable, which on x86 ties up a register.
var bitOf = [8]byte{1, 2, 4, 8, 16, 32, 64, 128}

// markWhole places the hits of a patch that lies within the rows and their slack.
func markWhole(rows []byte, stride, mask uint64, count int, s stream) {
	var word uint64
	for ; count > 0; count -= 2 {
		word, s = s.next()
		word &= mask
		rows[uint64(uint32(word)>>16)*stride+uint64(uint16(word))>>3] |= bitOf[word&7]
		if count > 1 {
			rows[word>>48*stride+uint64(uint16(word>>32))>>3] |= bitOf[word>>32&7]
		}
	}
}

// markPart is for a patch that sticks out. It has no branch on where a hit falls, since
// none could be predicted: a hit outside adds no bit to the first byte.
func markPart(rows []byte, stride int, size, corner image.Point, mask uint64, count int, s stream) {
	var word uint64
	for i := range count {
		if word >>= 32; i&1 == 0 {
			word, s = s.next()
			word &= mask
		}
		x, y := corner.X+int(uint16(word)), corner.Y+int(uint16(word>>16))
		inside := (^(x | y) & (x - size.X) & (y - size.Y)) >> (bits.UintSize - 1) // all ones, or 0
		rows[(y*stride+x>>3)&inside] |= bitOf[x&7] & byte(inside)
	}
}
