package pattern

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

// Package image/png holds a picture whole, at a byte or more a pixel. So the
// kind of PNG that is written here, one bit of grey, is also read here, a row
// at a time. Every other kind is left to image/png.

const (
	pngMagic = "\x89PNG\r\n\x1a\n"
	// pngOneBit ends an IHDR chunk: 1 bit deep, grey, deflate, not interlaced.
	pngOneBit = "\x01\x00\x00\x00\x00"
	// pngHeaderEnd is the offset of the chunk after IHDR.
	pngHeaderEnd = len(pngMagic) + 25
	// maxPNGPixels limits the pictures that are held whole.
	maxPNGPixels = 1 << 28
)

func encodePNG(out *output) {
	out.WriteString(pngMagic)
	size := binary.BigEndian.AppendUint32(nil, uint32(out.torus.Width()))
	size = binary.BigEndian.AppendUint32(size, uint32(out.torus.Height()))
	chunkWriter{out, "IHDR"}.Write(append(size, pngOneBit...))

	data := bufio.NewWriterSize(chunkWriter{out, "IDAT"}, bufferSize)
	deflate, _ := zlib.NewWriterLevel(data, zlib.BestSpeed) // fails only for an unknown level
	unfiltered := []byte{0}
	for _, packed := range out.rows() {
		row := packed[:out.rowBytes()]
		invert(row)
		deflate.Write(unfiltered)
		deflate.Write(row)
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
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), w.kind...), data...)
	_, err := w.out.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
	return len(data), err
}

func decodePNG(in *input, c *canvas) error {
	head := in.head(bufferSize)
	if len(head) < pngHeaderEnd+8 {
		return damaged("PNG", io.ErrUnexpectedEOF)
	}
	// DecodeConfig checks the header. A palette may be too far on for it to see.
	if _, err := png.DecodeConfig(bytes.NewReader(head)); err != nil && err != io.ErrUnexpectedEOF {
		return damaged("PNG", err)
	}
	header := head[len(pngMagic)+8:]
	if string(head[len(pngMagic)+4:][:4]) != "IHDR" {
		return damaged("PNG", errors.New("it has no header"))
	}
	width, height := int(binary.BigEndian.Uint32(header)), int(binary.BigEndian.Uint32(header[4:]))
	streams := string(header[8:13]) == pngOneBit && string(head[pngHeaderEnd+4:][:4]) == "IDAT"
	if !streams && int64(width)*int64(height) > maxPNGPixels {
		return invalid("the picture is %dx%d, past the limit of %d pixels for this kind of PNG; use PBM", width, height, maxPNGPixels)
	}
	if err := c.beginWhole(width, height); err != nil {
		return err
	}
	read := readWholePNG
	if streams {
		read = streamPNG
	}
	if err := read(in, c); err != nil {
		return damaged("PNG", err)
	}
	in.drain()
	return nil
}

func readWholePNG(in *input, c *canvas) error {
	picture, err := png.Decode(in)
	if err != nil {
		return err
	}
	pixels := picture.(image.RGBA64Image) // as every type of package image is
	packed := packedRow(c.box.Dx())
	for y := range c.box.Dy() {
		clear(packed)
		for x := range c.box.Dx() {
			if isDark(pixels.RGBA64At(x, y)) {
				setBit(packed, x)
			}
		}
		c.setPictureRow(y, packed)
	}
	return nil
}

// isDark judges a pixel as it looks on white, by the luma of ITU-R BT.601.
func isDark(pixel color.RGBA64) bool {
	luma := (299*int(pixel.R) + 587*int(pixel.G) + 114*int(pixel.B)) / 1000
	return luma+0xffff-int(pixel.A) < 0x8000
}

func streamPNG(in *input, c *canvas) error {
	in.skip(pngHeaderEnd)
	chunks := &chunkReader{in: in}
	inflate, err := zlib.NewReader(chunks)
	if err != nil {
		return err
	}
	size := (c.box.Dx() + 7) / 8
	stored, above, packed := make([]byte, 1+size), make([]byte, size), make([]byte, size)
	for y := range c.box.Dy() {
		if _, err := io.ReadFull(inflate, stored); err != nil {
			return err
		}
		if err := unfilter(stored[0], stored[1:], above); err != nil {
			return err
		}
		copy(above, stored[1:])
		copy(packed, above)
		invert(packed)
		c.setPictureRow(y, packed)
	}
	// Both checksums are checked on reaching the end.
	if n, err := io.CopyN(io.Discard, inflate, 1); n > 0 {
		return errors.New("it has too many pixels")
	} else if err != io.EOF {
		return err
	}
	_, err = io.Copy(io.Discard, chunks)
	return err
}

// unfilter undoes one of PNG's five predictions, for pixels of a byte or less.
func unfilter(filter byte, row, above []byte) error {
	const none, sub, up, average, paeth = 0, 1, 2, 3, 4
	if filter == none {
		return nil
	}
	var left, corner int
	for i := range row {
		top := int(above[i])
		switch filter {
		case sub:
			row[i] += byte(left)
		case up:
			row[i] += byte(top)
		case average:
			row[i] += byte((left + top) / 2)
		case paeth:
			row[i] += byte(nearest(left+top-corner, left, top, corner))
		default:
			return errors.New("a row has an unknown filter")
		}
		left, corner = int(row[i]), top
	}
	return nil
}

// nearest returns the first of the values that is closest to the target.
func nearest(target int, values ...int) int {
	distance := func(value int) int { return max(value-target, target-value) }
	best := values[0]
	for _, value := range values {
		if distance(value) < distance(best) {
			best = value
		}
	}
	return best
}

// A chunkReader joins the IDAT chunks, checking every chunk up to IEND.
type chunkReader struct {
	in   *input
	kind string
	left int // in this chunk
	sum  uint32
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for r.kind != "end" {
		if r.left == 0 {
			if err := r.nextChunk(); err != nil {
				return 0, err
			}
			continue
		}
		n, err := r.in.Read(p[:min(len(p), r.left)])
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
		r.left, r.sum = r.left-n, crc32.Update(r.sum, crc32.IEEETable, p[:n])
		if r.kind == "IDAT" {
			return n, nil
		}
	}
	return 0, io.EOF
}

func (r *chunkReader) nextChunk() error {
	var frame [8]byte
	if r.kind != "" {
		if _, err := io.ReadFull(r.in, frame[:4]); err != nil {
			return io.ErrUnexpectedEOF
		}
		if binary.BigEndian.Uint32(frame[:]) != r.sum {
			return errors.New("a checksum is wrong")
		}
	}
	if r.kind == "IEND" {
		r.kind = "end"
		return nil
	}
	if _, err := io.ReadFull(r.in, frame[:]); err != nil {
		return io.ErrUnexpectedEOF
	}
	r.left, r.kind, r.sum = int(binary.BigEndian.Uint32(frame[:])), string(frame[4:]), crc32.ChecksumIEEE(frame[4:])
	return nil
}
