package chance

import "math/bits"

// The generators are written out here because their every bit is promised, and
// because the kernels run them in vectors.

// A Stream is the state of a xoshiro256++ generator (Blackman and Vigna, 2021).
// It is passed by value, so that it stays in registers.
type Stream struct{ S0, S1, S2, S3 uint64 }

// next returns a random word, and the stream after it.
func (s Stream) next() (uint64, Stream) {
	a, b := s.S2^s.S0, s.S3^s.S1
	return bits.RotateLeft64(s.S0+s.S3, 23) + s.S0, Stream{s.S0 ^ b, s.S1 ^ a, a ^ s.S1<<17, bits.RotateLeft64(b, 45)}
}

// A key is one of Threefry's, followed by the parity word of its schedule.
type key [5]uint64

func newKey(a, b, c, d uint64) key { return key{a, b, c, d, a ^ b ^ c ^ d ^ 0x1BD11BDAA9FC1A22} }

// threefry is Threefry-4x64-20 (Salmon, Moraes, Dror and Shaw, 2011).
func (k *key) threefry(a, b, c, d uint64) Stream {
	a, b, c, d = a+k[0], b+k[1], c+k[2], d+k[3]
	for done := uint64(0); ; done += 2 { // groups of four rounds
		a, b, c, d = round(a, b, c, d, 14, 16)
		a, d, c, b = round(a, d, c, b, 52, 57)
		a, b, c, d = round(a, b, c, d, 23, 40)
		a, d, c, b = round(a, d, c, b, 5, 37)
		switch done {
		case 0:
			a, b, c, d = a+k[1], b+k[2], c+k[3], d+k[4]+1
		case 2:
			a, b, c, d = a+k[3], b+k[4], c+k[0], d+k[1]+3
		default:
			return Stream{a + k[0], b + k[1], c + k[2], d + k[3] + 5}
		}
		a, b, c, d = round(a, b, c, d, 25, 33)
		a, d, c, b = round(a, d, c, b, 46, 12)
		a, b, c, d = round(a, b, c, d, 58, 22)
		a, d, c, b = round(a, d, c, b, 32, 32)
		if done == 0 {
			a, b, c, d = a+k[2], b+k[3], c+k[4], d+k[0]+2
		} else {
			a, b, c, d = a+k[4], b+k[0], c+k[1], d+k[2]+4
		}
	}
}

func round(a, b, c, d uint64, first, second int) (_, _, _, _ uint64) {
	a, c = a+b, c+d
	return a, bits.RotateLeft64(b, first) ^ a, c, bits.RotateLeft64(d, second) ^ c
}
