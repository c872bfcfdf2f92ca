package frame

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// This file computes XXH3-128 of a long message that is nearly all zeros. A library
// has to read every byte, and a frame can have tens of gigabytes of dead cells.
//
// XXH3 adds a term for each word to one of eight sums, and scrambles the sums after
// each block of 128 words. A block of zeros always adds the same, so it costs only
// the scrambling, and any other word is a correction to that.

const (
	lanes       = 8
	stripeBytes = 8 * lanes
	blockWords  = 16 * lanes
	shortBytes  = 240 // XXH3 has other methods for messages up to this length

	prime32a, prime32b, prime32c = 0x9e3779b1, 0x85ebca77, 0xc2b2ae3d
	prime64a, prime64b, prime64c = 0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9
	prime64d, prime64e           = 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5
)

// defaultSecret is that of XXH3's specification.
var defaultSecret, _ = hex.DecodeString("" +
	"b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c" +
	"3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364" +
	"eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e")

// A sparseHash is given the words of a message that are not zero, in order.
type sparseHash struct {
	length int
	seed   uint64
	tail   [shortBytes]byte // the end of the message, or all of a short one

	secret    [192]byte
	sums      [lanes]uint64
	zeroBlock [lanes]uint64 // what a whole block of zeros adds
	zeroRest  [lanes]uint64 // what zeros add after the last whole block
	blocks    int           // that have been scrambled
}

func (h *sparseHash) start(length int, seed uint64) {
	h.length, h.seed, h.tail, h.blocks = length, seed, [shortBytes]byte{}, 0
	if length <= shortBytes {
		return
	}
	var keys [len(h.secret) / 8]uint64
	for i := range keys {
		keys[i] = binary.LittleEndian.Uint64(defaultSecret[8*i:]) + seed
		binary.LittleEndian.PutUint64(h.secret[8*i:], keys[i])
		seed = -seed
	}
	// Word i of stripe s takes key s+i, so a lane's terms are a range of the keys'.
	var before [len(keys) + 1]uint64
	for i, key := range keys {
		before[i+1] = before[i] + term(key)
	}
	stripesAfterBlocks := h.summedWords() % blockWords / lanes
	for i := range lanes {
		h.zeroBlock[i], h.zeroRest[i] = before[i+blockWords/lanes]-before[i], before[i+stripesAfterBlocks]-before[i]
	}
	h.sums = [lanes]uint64{prime32c, prime64a, prime64b, prime64c, prime64d, prime32b, prime64e, prime32a}
}

// summedWords counts those before the last stripe, which is treated apart.
func (h *sparseHash) summedWords() int { return (h.length - 1) / stripeBytes * lanes }

func (h *sparseHash) key(offset int) uint64 { return binary.LittleEndian.Uint64(h.secret[offset:]) }

func term(keyed uint64) uint64 { return keyed >> 32 * uint64(uint32(keyed)) }

// set gives the little-endian word at an index.
func (h *sparseHash) set(index int, word uint64) {
	if at := 8*index - (h.length - len(h.tail)); at > -8 {
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], word)
		copy(h.tail[max(at, 0):], bytes[max(-at, 0):])
	}
	if h.length <= shortBytes || index >= h.summedWords() {
		return
	}
	h.scrambleUpTo(index / blockWords)
	lane := index % lanes
	key := h.key(8 * (index%blockWords/lanes + lane))
	h.sums[lane] += term(word^key) - term(key)
	h.sums[lane^1] += word
}

// scrambleUpTo takes four lanes at a time, which stay in registers.
func (h *sparseHash) scrambleUpTo(block int) {
	scramble := func(sum, key uint64) uint64 { return (sum ^ sum>>47 ^ key) * prime32a }
	for i := 0; i < lanes && h.blocks < block; i += 4 {
		sums, zeros, at := (*[4]uint64)(h.sums[i:]), (*[4]uint64)(h.zeroBlock[i:]), len(h.secret)-stripeBytes+8*i
		keys := [4]uint64{h.key(at), h.key(at + 8), h.key(at + 16), h.key(at + 24)}
		a, b, c, d := sums[0], sums[1], sums[2], sums[3]
		for range block - h.blocks {
			a, b = scramble(a+zeros[0], keys[0]), scramble(b+zeros[1], keys[1])
			c, d = scramble(c+zeros[2], keys[2]), scramble(d+zeros[3], keys[3])
		}
		*sums = [4]uint64{a, b, c, d}
	}
	h.blocks = block
}

// finish returns what [xxh3.Hash128Seed] would.
func (h *sparseHash) finish() xxh3.Uint128 {
	if h.length <= shortBytes {
		return xxh3.Hash128Seed(h.tail[len(h.tail)-h.length:], h.seed)
	}
	const lastStripeKey, lowKey, highKey = 121, 11, 117 // offsets in the secret
	h.scrambleUpTo(h.summedWords() / blockWords)
	for lane := range lanes {
		word := binary.LittleEndian.Uint64(h.tail[len(h.tail)-stripeBytes+8*lane:])
		h.sums[lane] += h.zeroRest[lane] + term(word^h.key(lastStripeKey+8*lane))
		h.sums[lane^1] += word
	}
	length := uint64(h.length)
	return xxh3.Uint128{Lo: h.merge(length*prime64a, lowKey), Hi: h.merge(^(length * prime64b), highKey)}
}

func (h *sparseHash) merge(result uint64, offset int) uint64 {
	for i := 0; i < lanes; i += 2 {
		high, low := bits.Mul64(h.sums[i]^h.key(offset+8*i), h.sums[i+1]^h.key(offset+8*i+8))
		result += high ^ low
	}
	result = (result ^ result>>37) * 0x165667919e3779f9
	return result ^ result>>32
}
