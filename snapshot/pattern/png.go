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
	sum := crc32.Update(crc32.ChecksumIEEE([]byte(w.kind)), crc32.IEEETable, data)
	w.out.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), w.kind...))
	w.out.Write(data)
	_, err := w.out.Write(binary.BigEndian.AppendUint32(nil, sum))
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
