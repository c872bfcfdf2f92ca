package chance

import "math/bits"

// The generators are written out here because their every bit is promised, and
// because the kernels run them in vectors.

// A stream is the state of a xoshiro256++ generator (Blackman and Vigna, 2021).
// It is passed by value, so that it stays in registers.
type stream struct{ s0, s1, s2, s3 uint64 }

// next returns a random word, and the stream after it.
func (s stream) next() (uint64, stream) {
	a, b := s.s2^s.s0, s.s3^s.s1
	return bits.RotateLeft64(s.s0+s.s3, 23) + s.s0, stream{s.s0 ^ b, s.s1 ^ a, a ^ s.s1<<17, bits.RotateLeft64(b, 45)}
}

// A key is one of Threefry's, followed by the parity word of its schedule.
type key [5]uint64

func newKey(a, b, c, d uint64) key { return key{a, b, c, d, a ^ b ^ c ^ d ^ 0x1BD11BDAA9FC1A22} }

// schedule lists what the key adds to each word before every four rounds, and after the last.
func (k key) schedule() (subkeys [6 * 4]uint64) {
	for i := range subkeys {
		if subkeys[i] = k[(i/4+i%4)%len(k)]; i%4 == 3 {
			subkeys[i] += uint64(i / 4)
		}
	}
	return subkeys
}

// threefry is Threefry-4x64-20 (Salmon, Moraes, Dror and Shaw, 2011).
func (k *key) threefry(a, b, c, d uint64) stream {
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
			return stream{a + k[0], b + k[1], c + k[2], d + k[3] + 5}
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
