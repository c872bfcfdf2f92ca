package ensemble

import "encoding/binary"

const (
	lineWords = 8 // any kernel's vector divides a line
	lineSize  = 8 * lineWords
	blockSize = 8 * lineSize
)

// A bitCounter counts, for each bit of a line, how many lines have it set: a positional
// population count. Carry-save adders take eight lines at a time, as in Harley and Seal's
// method. It holds three binary digits of each count, and passes the eights to another.
type bitCounter struct {
	digits  [3][lineWords]uint64
	pending [blockSize]byte
	filled  int // bytes of pending
	eights  *bitCounter
}

// newBitCounter returns a counter for so many lines.
func newBitCounter(most int) *bitCounter {
	c := new(bitCounter)
	if most >= 8 {
		c.eights = newBitCounter(most / 8)
	}
	return c
}

func (c *bitCounter) reset() {
	for ; c != nil; c = c.eights {
		clear(c.digits[:])
	}
}

// add takes the next bytes of the lines.
func (c *bitCounter) add(data []byte) {
	for len(data) > 0 {
		if c.filled == 0 && len(data) >= blockSize {
			c.addBlock((*[blockSize]byte)(data))
			data = data[blockSize:]
			continue
		}
		n := copy(c.pending[c.filled:], data)
		if data, c.filled = data[n:], (c.filled+n)%blockSize; c.filled == 0 {
			c.addBlock(&c.pending)
		}
	}
}

// flush brings the counts up to date.
func (c *bitCounter) flush() {
	for ; c != nil; c = c.eights {
		if c.filled > 0 {
			clear(c.pending[c.filled:])
			c.filled = 0
			c.addBlock(&c.pending)
		}
	}
}

func (c *bitCounter) addBlock(block *[blockSize]byte) {
	var eights [lineSize]byte
	for i := range lineWords {
		word := func(line int) uint64 { return binary.LittleEndian.Uint64(block[line*lineSize+8*i:]) }
		ones, twos, fours := c.digits[0][i], c.digits[1][i], c.digits[2][i]
		var twosA, twosB, foursA, foursB, carry uint64
		ones, twosA = fullAdd(ones, word(0), word(1))
		ones, twosB = fullAdd(ones, word(2), word(3))
		twos, foursA = fullAdd(twos, twosA, twosB)
		ones, twosA = fullAdd(ones, word(4), word(5))
		ones, twosB = fullAdd(ones, word(6), word(7))
		twos, foursB = fullAdd(twos, twosA, twosB)
		fours, carry = fullAdd(fours, foursA, foursB)
		c.digits[0][i], c.digits[1][i], c.digits[2][i] = ones, twos, fours
		binary.LittleEndian.PutUint64(eights[8*i:], carry)
	}
	if c.eights != nil {
		c.eights.add(eights[:])
	}
}

func fullAdd(a, b, c uint64) (sum, carry uint64) {
	either := a ^ b
	return either ^ c, a&b | either&c
}

// count returns the sum of the counts at every stride bits of a line, from the first.
func (c *bitCounter) count(first, stride int) (count uint64) {
	for shift := uint(0); c != nil; c, shift = c.eights, shift+3 {
		for bit := uint(first); bit < 64*lineWords; bit += uint(stride) {
			word, at := bit/64, bit%64
			count += (c.digits[0][word]>>at&1 | c.digits[1][word]>>at&1<<1 | c.digits[2][word]>>at&1<<2) << shift
		}
	}
	return count
}
