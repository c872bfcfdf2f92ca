package encode

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/lifebatch/lifebatch/internal/store/bitrow"
)

// Package image/png holds a picture whole, at up to 64 times the size of the
// torus. So PNG is written here a row at a time, and the tests check it against image/png.

const (
	// PNGMagic starts a PNG.
	PNGMagic = "\x89PNG\r\n\x1a\n"
	// pngOneBit ends an IHDR chunk: 1 bit deep, grey, deflate, not interlaced.
	pngOneBit = "\x01\x00\x00\x00\x00"
)

// deflaters are kept, since making one takes far longer than a small picture does.
var deflaters = sync.Pool{New: func() any {
	deflate, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for an unknown level
	return deflate
}}

func encodePNG(out *output) {
	out.WriteString(PNGMagic)
	size := binary.BigEndian.AppendUint32(nil, uint32(out.width))
	size = binary.BigEndian.AppendUint32(size, uint32(out.height))
	chunkWriter{out, "IHDR"}.Write(append(size, pngOneBit...))

	data := bufio.NewWriterSize(chunkWriter{out, "IDAT"}, bufferSize)
	deflate := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflate)
	defer deflate.Reset(nil) // so that the pool does not hold the grid
	deflate.Reset(data)
	unfiltered := []byte{0}
	for at, piece := range out.pieces() {
		if at.X == 0 {
			deflate.Write(unfiltered)
		}
		bitrow.Invert(piece)
		deflate.Write(piece)
	}
	deflate.Close()
	data.Flush()
	chunkWriter{out, "IEND"}.Write(nil)
}

// A chunkWriter makes a chunk of each write.
type chunkWriter struct {
	out  *output
	kind string
}

func (w chunkWriter) Write(data []byte) (int, error) {
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(w.kind)), crc32.IEEETable, data)
	w.out.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), w.kind...))
	w.out.Write(data)
	_, err := w.out.Write(binary.BigEndian.AppendUint32(nil, sum))
	return len(data), err
}
