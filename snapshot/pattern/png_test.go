package pattern_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestDarkPixelsAreAlive(t *testing.T) {
	colours := color.Palette{
		color.Black, color.White, color.Gray{100}, color.Gray{160},
		color.NRGBA{0, 0, 255, 255}, color.NRGBA{255, 255, 0, 255},
	}
	bounds := image.Rect(0, 0, len(colours), 1)
	for _, picture := range []draw.Image{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewNRGBA(bounds), image.NewRGBA64(bounds), image.NewPaletted(bounds, colours),
	} {
		for x, colour := range colours {
			picture.Set(x, 0, colour)
		}
		for invert, want := range map[bool]string{false: "101010", true: "010101"} {
			if torus, _ := read(t, encodePNG(t, picture), pattern.Options{Invert: invert}); rows(torus) != want {
				t.Errorf("%T, inverted %v, is %s", picture, invert, rows(torus))
			}
		}
	}
	transparent := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	transparent.Set(1, 0, color.Black)
	if torus, _ := read(t, encodePNG(t, transparent), pattern.Options{}); rows(torus) != "01" {
		t.Errorf("a cell on a transparent ground is %s", rows(torus))
	}
}

func TestInvertAppliesToEveryPicture(t *testing.T) {
	torus, _ := read(t, "100\n110", pattern.Options{})
	for _, format := range []pattern.Format{pattern.PBM, pattern.PGM, pattern.PNG} {
		got, _ := read(t, write(t, torus, pattern.WriteOptions{Format: format}), pattern.Options{Invert: true})
		if rows(got) != "011/001" || got.Population() != 3 {
			t.Errorf("%s is %s, with %d cells", format, rows(got), got.Population())
		}
	}
}

func TestImagePNGReadsOurs(t *testing.T) {
	torus := tiletest.Soup(1003, 700, 0.5, 1) // several chunks
	agreesWithImagePNG(t, write(t, torus, pattern.WriteOptions{Format: pattern.PNG}), torus)
}

func TestOneBitPNGsWithEveryFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var data bytes.Buffer
	deflate := zlib.NewWriter(&data)
	const width, height = 77, 200
	for range height {
		deflate.Write([]byte{byte(random.IntN(5))})
		for range (width + 7) / 8 {
			deflate.Write([]byte{byte(random.Uint32())})
		}
	}
	deflate.Close()
	file := pngHeader(width, height, 1) + pngChunk("IDAT", string(data.Next(100))) + pngChunk("IDAT", "") +
		pngChunk("IDAT", data.String()) + pngChunk("tEXt", "a\x00b") + pngChunk("IEND", "")
	torus, _ := read(t, file, pattern.Options{})
	agreesWithImagePNG(t, file, torus)
}

func TestEveryFlippedBitOfAPNGIsCaught(t *testing.T) {
	file := []byte(write(t, tiletest.Soup(9, 5, 0.5, 1), pattern.WriteOptions{Format: pattern.PNG}))
	for i := range file {
		file[i] ^= 0x10
		if _, _, err := pattern.Read(bytes.NewReader(file), pattern.Options{}); err == nil {
			t.Errorf("a flip in byte %d passed", i)
		}
		file[i] ^= 0x10
	}
}

func TestAHugePNGIsNotHeldWhole(t *testing.T) {
	refuses(t, pngHeader(20000, 20000, 8)+pngChunk("IDAT", ""), pattern.Options{}, "past the limit")
}

func agreesWithImagePNG(t *testing.T, file string, torus *tile.Torus) {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if picture.Bounds() != image.Rect(0, 0, torus.Width(), torus.Height()) {
		t.Fatalf("the picture is %v", picture.Bounds())
	}
	for i, grey := range picture.(*image.Gray).Pix {
		if x, y := i%torus.Width(), i/torus.Width(); torus.Alive(x, y) != (grey == 0) {
			t.Fatalf("(%d,%d) differs", x, y)
		}
	}
}

func encodePNG(t *testing.T, picture image.Image) string {
	var file strings.Builder
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func pngHeader(width, height uint32, depth byte) string {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", string(append(size, depth, 0, 0, 0, 0)))
}

func pngChunk(kind, data string) string {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind+data...)
	return string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
}
