package snapfile

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// noise returns bytes of which a share are random, and the others zero.
func noise(random *rand.Rand, size int, share float64) []byte {
	data := make([]byte, size)
	for i := range data {
		if random.Float64() < share {
			data[i] = byte(random.Uint32())
		}
	}
	return data
}

func TestUnmatchedFramesAreZstd(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var c codec
	var frames, want []byte
	for _, size := range []int{1, 2, 5, 11, 12, 13, 40, 255, 1024, 20000, maxBlockSize, maxBlockSize + 1, 2*maxBlockSize + 17} {
		for _, share := range []float64{0, 1e-5, 0.01, 0.2, 0.9, 0.98, 1} {
			rows := noise(random, size, share)
			frame := c.appendUnmatched(nil, rows)
			if int64(len(frame)) > maxCompressed(int64(size)) {
				t.Errorf("%d bytes grew to %d", size, len(frame))
			}
			frames, want = append(frames, frame...), append(want, rows...)
		}
	}
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	if got, err := decoder.DecodeAll(frames, nil); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the library read other bytes, or %v", err)
	}
	if got, err := stockDecompress(t, frames); err != nil || !bytes.Equal(got, want) {
		t.Errorf("stock zstd read other bytes, or %v", err)
	}
}

func TestCodecChoosesTheSmallerFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	matcher, err := newMatcher(1)
	if err != nil {
		t.Fatal(err)
	}
	c := codec{matcher: matcher}
	for name, rows := range map[string][]byte{
		"a soup":       noise(random, frameBytes, 0.2),
		"few cells":    noise(random, frameBytes, 0.001),
		"an agar":      bytes.Repeat(noise(random, 64, 1), frameBytes/64),
		"a lone patch": slices.Concat(noise(random, 99, 1), make([]byte, frameBytes)),
	} {
		if got, want := len(c.appendFrame(nil, rows)), min(len(c.appendUnmatched(nil, rows)), len(matcher.EncodeAll(rows, nil))); got != want {
			t.Errorf("%s took %d bytes, not %d", name, got, want)
		}
	}
}
