package snapfile

import (
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
)

// These are fixed by the zstd format, RFC 8878.
const (
	zstdMagic    = 0xFD2FB528
	maxBlockSize = 128 << 10

	rawBlock, runBlock, compressedBlock = 0, 1, 2
)

// sampleSize is how much of a frame is compressed both ways, to choose one.
const sampleSize = 16 << 10

// A codec makes zstd frames, for one goroutine.
//
// A soup and its ash are noise with few live cells. Searching them for matches
// takes most of an encoder's time, and gives a larger frame than Huffman codes
// alone. No level of the library leaves the search out, so such frames are put
// together here. Empty space and regular patterns go to the library.
type codec struct {
	matcher *zstd.Encoder
	huffman huff0.Scratch
}

func newMatcher(concurrency int) (*zstd.Encoder, error) {
	return zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithAllLitEntropyCompression(true), // else a young soup is stored raw
		zstd.WithWindowSize(frameBytes),
		zstd.WithEncoderConcurrency(concurrency))
}

func newDecoder(concurrency int) (*zstd.Decoder, error) {
	return zstd.NewReader(nil,
		zstd.WithDecoderConcurrency(concurrency),
		zstd.WithDecoderMaxMemory(2*maxFrameBytes),
		zstd.WithDecodeAllCapLimit(true))
}

// appendFrame depends on rows alone, so that a band compresses the same twice.
func (c *codec) appendFrame(dst, rows []byte) []byte {
	if len(rows) >= 2*sampleSize {
		sample := rows[(len(rows)-sampleSize)/2:][:sampleSize]
		// Huffman codes take at least a bit a byte. A smaller result means that the
		// sample is one byte repeated, which says nothing about the rest.
		if size := len(c.appendUnmatched(dst, sample)); size-len(dst) > sampleSize/8 && size <= len(c.matcher.EncodeAll(sample, dst)) {
			return c.appendUnmatched(dst, rows)
		}
	}
	return c.matcher.EncodeAll(rows, dst)
}

// appendUnmatched appends a frame whose blocks have only literals.
func (c *codec) appendUnmatched(dst, rows []byte) []byte {
	const withSizeAndChecksum, windowOfOneBlock = 0x84, 0x38
	dst = append(le.AppendUint32(dst, zstdMagic), withSizeAndChecksum, windowOfOneBlock)
	dst = le.AppendUint32(dst, uint32(len(rows)))
	left := len(rows)
	for block := range slices.Chunk(rows, maxBlockSize) {
		left -= len(block)
		dst = c.appendBlock(dst, block, left == 0)
	}
	return le.AppendUint32(dst, uint32(xxhash.Sum64(rows)))
}

func (c *codec) appendBlock(dst, block []byte, last bool) []byte {
	const literalsHeaderSize, fourStreamsWithTable, noSequences = 5, 0b1110, 0
	c.huffman.Reuse = huff0.ReusePolicyNone
	coded, _, err := huff0.Compress4X(block, &c.huffman)
	size := literalsHeaderSize + len(coded) + 1
	switch {
	case err == huff0.ErrUseRLE:
		return append(appendBlockHeader(dst, runBlock, len(block), last), block[0])
	case err != nil || size >= len(block):
		return append(appendBlockHeader(dst, rawBlock, len(block), last), block...)
	}
	literals := fourStreamsWithTable | uint64(len(block))<<4 | uint64(len(coded))<<22
	dst = appendBlockHeader(dst, compressedBlock, size, last)
	dst = append(le.AppendUint32(dst, uint32(literals)), byte(literals>>32))
	return append(append(dst, coded...), noSequences)
}

func appendBlockHeader(dst []byte, kind, size int, last bool) []byte {
	header := size<<3 | kind<<1
	if last {
		header |= 1
	}
	return append(dst, byte(header), byte(header>>8), byte(header>>16))
}
