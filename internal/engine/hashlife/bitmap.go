package hashlife

import (
	"iter"
	"math/bits"
)

// A bitmap is a set of items that can tell each one's place among them.
type bitmap []struct{ bits, before uint32 }

func newBitmap(items int) bitmap { return make(bitmap, items/32+1) }

func (b bitmap) resized(items int) bitmap {
	resized := newBitmap(items)
	copy(resized, b)
	return resized
}

func (b bitmap) add(item id) (isNew bool) {
	word, bit := &b[item/32].bits, uint32(1)<<(item%32)
	isNew = *word&bit == 0
	*word |= bit
	return isNew
}

// count prepares for rank.
func (b bitmap) count() {
	for i := 1; i < len(b); i++ {
		b[i].before = b[i-1].before + uint32(bits.OnesCount32(b[i-1].bits))
	}
}

// rank returns how many lesser items are in the set, or unsolved if this one is not.
func (b bitmap) rank(item id) id {
	word, bit := b[item/32], uint32(1)<<(item%32)
	if word.bits&bit == 0 {
		return unsolved
	}
	return word.before + uint32(bits.OnesCount32(word.bits&(bit-1)))
}

// all yields each item after its rank.
func (b bitmap) all() iter.Seq2[int, int] {
	return func(yield func(rank, item int) bool) {
		rank := 0
		for i, word := range b {
			for rest := word.bits; rest != 0; rest &= rest - 1 {
				if !yield(rank, 32*i+bits.TrailingZeros32(rest)) {
					return
				}
				rank++
			}
		}
	}
}
