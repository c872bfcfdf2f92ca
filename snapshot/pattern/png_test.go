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
	"runtime"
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

// randomPNGs returns a picture of every colour type and depth, interlaced and
// not, with and without transparency. Pixels and filters are random.
func randomPNGs(random *rand.Rand, width, height int) (files []string) {
	noise := func(n int) []byte {
		data := make([]byte, n)
		for i := range data {
			data[i] = []byte{0, 0, 255, byte(random.Uint32())}[random.IntN(4)]
		}
		return data
	}
	// The first column and row of each pass, and its steps.
	interlacings := [][][4]int{
		{{0, 0, 1, 1}},
		{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}},
	}
	for _, kind := range []struct {
		colourType byte
		samples    int
		depths     []int
	}{{0, 1, []int{1, 2, 4, 8, 16}}, {2, 3, []int{8, 16}}, {3, 1, []int{1, 2, 4, 8}}, {4, 2, []int{8, 16}}, {6, 4, []int{8, 16}}} {
		for _, depth := range kind.depths {
			for interlace, passes := range interlacings {
				var pixels []byte
				for _, pass := range passes {
					columns := (width - pass[0] + pass[2] - 1) / pass[2]
					for y := pass[1]; y < height && columns > 0; y += pass[3] {
						pixels = append(append(pixels, byte(random.IntN(5))), noise((columns*kind.samples*depth+7)/8)...)
					}
				}
				start := pngHeader(width, height, byte(depth), kind.colourType, byte(interlace)) + pngChunk("pHYs", string(noise(9)))
				transparency := make([]byte, 2*kind.samples) // black
				if kind.colourType == 3 {
					start, transparency = start+pngChunk("PLTE", string(noise(3<<depth))), noise(1<<depth-1)
				}
				data := deflated(pixels)
				end := pngChunk("IDAT", data[:5]) + pngChunk("IDAT", "") + pngChunk("IDAT", data[5:]) + pngChunk("tEXt", "a\x00b") + pngChunk("IEND", "")
				if files = append(files, start+end); kind.colourType < 4 {
					files = append(files, start+pngChunk("tRNS", string(transparency))+end)
				}
			}
		}
	}
	return files
}

func TestEveryKindOfPNGAgreesWithImagePNG(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []image.Point{{77, 19}, {3, 60}, {130, 1}} {
		for _, file := range randomPNGs(random, size.X, size.Y) {
			torus, _ := read(t, file, pattern.Options{})
			agreesWithImagePNG(t, file, torus)
		}
	}
}

func TestAPNGOfZerosAndOnes(t *testing.T) {
	bounds := image.Rect(0, 0, 3, 1)
	for picture, one := range map[draw.Image]color.Color{
		image.NewGray(bounds): color.Gray{1}, image.NewGray16(bounds): color.Gray16{1}, image.NewRGBA(bounds): color.Gray{1},
	} {
		draw.Draw(picture, bounds, image.Black, image.Point{}, draw.Src)
		picture.Set(1, 0, one)
		for invert, want := range map[bool]string{false: "010", true: "101"} {
			torus, warnings := readWarnings(t, encodePNG(t, picture), pattern.Options{Invert: invert})
			if rows(torus) != want || !strings.Contains(warnings, "only the values 0 and 1") {
				t.Errorf("%T, inverted %v, is %s, with the warnings %q", picture, invert, rows(torus), warnings)
			}
		}
	}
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

func TestAPNGIsNotHeldWhole(t *testing.T) {
	for _, kind := range []struct {
		side, rowSize     int
		depth, colourType byte
	}{{20000, 20000 / 8, 1, 0}, {2000, 2000 * 3, 8, 2}} {
		file := pngHeader(kind.side, kind.side, kind.depth, kind.colourType, 0) + pngChunk("pHYs", "\x00\x00\x0b\x13\x00\x00\x0b\x13\x01") +
			pngChunk("IDAT", deflated(make([]byte, kind.side*(1+kind.rowSize)))) + pngChunk("IEND", "")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		torus, _ := read(t, file, pattern.Options{})
		runtime.ReadMemStats(&after)
		area := int64(kind.side * kind.side)
		if allocated := int64(after.TotalAlloc - before.TotalAlloc); torus.Population() != area || allocated > area/4+1<<20 {
			t.Errorf("%+v has %d live cells, and took %d bytes", kind, torus.Population(), allocated)
		}
	}
}

func deflated(data []byte) string {
	var packed strings.Builder
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	w.Write(data)
	w.Close()
	return packed.String()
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
	for i := range torus.Width() * torus.Height() {
		x, y := i%torus.Width(), i/torus.Width()
		red, green, blue, alpha := picture.At(x, y).RGBA()
		if onWhite := (299*red+587*green+114*blue)/1000 + 0xffff - alpha; torus.Alive(x, y) != (onWhite < 0x8000) {
			t.Fatalf("(%d,%d) differs in %.40q", x, y, file)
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

func pngHeader(width, height int, depth, colourType, interlace byte) string {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", string(append(size, depth, colourType, 0, 0, interlace)))
}

func pngChunk(kind, data string) string {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind+data...)
	return string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
}
