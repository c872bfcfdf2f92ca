package sparse

import (
	"math/bits"
	"sync/atomic"
)

// A set holds the numbers of tiles. It is a tree of bitmaps, each bit of one
// level standing for a word of the next, so listing it costs in proportion to its
// members rather than to the torus. Any number of workers may add at once.
type set struct {
	levels [][]atomic.Uint64 // from the leaves to a single word
}

func newSet(capacity int) set {
	var s set
	for words := capacity; len(s.levels) == 0 || words > 1; {
		words = (words + 63) / 64
		s.levels = append(s.levels, make([]atomic.Uint64, words))
	}
	return s
}

func (s set) add(member int) {
	for _, level := range s.levels {
		word, bit := &level[member>>6], uint64(1)<<(member&63)
		if word.Load()&bit != 0 {
			return
		}
		word.Or(bit)
		member >>= 6
	}
}

// drain empties the set onto a list, in rising order.
func (s set) drain(list []int32) []int32 { return s.drainWord(list, len(s.levels)-1, 0) }

func (s set) drainWord(list []int32, level, index int) []int32 {
	for word := s.levels[level][index].Swap(0); word != 0; word &= word - 1 {
		child := index<<6 + bits.TrailingZeros64(word)
		if level == 0 {
			list = append(list, int32(child))
		} else {
			list = s.drainWord(list, level-1, child)
		}
	}
	return list
}
