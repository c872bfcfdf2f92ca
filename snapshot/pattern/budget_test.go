package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/tile"
)

// withMemory runs do under a lower limit, which applies to buffers but not to tile.New.
func withMemory(limit int64, do func()) {
	defer func(usual func() int64) { memoryLimit = usual }(memoryLimit)
	memoryLimit = func() int64 { return limit }
	do()
}

func TestLargeBuffersAreCheckedAgainstTheLimit(t *testing.T) {
	flat := tiletest.Must(tile.New(1<<23, 1))
	written := func(format Format) string {
		var file strings.Builder
		tiletest.Must(0, Write(&file, flat, WriteOptions{Format: format}))
		return file.String()
	}
	var wideWindow bytes.Buffer
	w := tiletest.Must(zstd.NewWriter(&wideWindow, zstd.WithWindowSize(1<<20)))
	tiletest.Must(w.Write([]byte("o!" + strings.Repeat("\n", 1<<18))))
	tiletest.Must(0, w.Close())

	for name, file := range map[string]string{
		"RLE's row":     written(RLE),
		"PBM's row":     written(PBM),
		"PNG's rows":    written(PNG),
		"NumPy's row":   written(NPY),
		"a long line":   strings.Repeat(".O", 1<<19),
		"many fields":   strings.Repeat("0.,", 1<<16),
		"many nodes":    "[M2]\n" + strings.Repeat("*$\n", 1<<17) + "4 0 0 0 1\n",
		"a zstd window": wideWindow.String(),
	} {
		if _, _, err := Read(strings.NewReader(file), Options{}); err != nil {
			t.Errorf("%s, with memory to spare: %v", name, err)
		}
		withMemory(3<<19, func() {
			if _, _, err := Read(strings.NewReader(file), Options{}); !errors.Is(err, tile.ErrSize) || errors.Is(err, ErrInvalid) || exit.Code(err) != 2 {
				t.Errorf("%s: %v, want ErrSize and exit code 2", name, err)
			}
		})
	}
}

func TestAPlaneIsCheckedAgainstTheLimit(t *testing.T) {
	var scattered strings.Builder
	scattered.WriteString("#Life 1.06\n")
	for i := range int64(2000) {
		fmt.Fprintf(&scattered, "%d %d\n", i*0x9e3779b97f4a%maxCoordinate, i*i*0x1234567891%maxCoordinate)
	}
	for name, file := range map[string]string{
		"scattered cells":    scattered.String(),
		"one node, repeated": "[M2]\n*$\n" + strings.Repeat("4 1 0 0 0\n", 1<<17) + "5 2 0 0 0\n",
	} {
		if _, _, err := ReadPlane(strings.NewReader(file), Options{}); err != nil {
			t.Errorf("%s, with memory to spare: %v", name, err)
		}
		withMemory(1<<20, func() {
			if _, _, err := ReadPlane(strings.NewReader(file), Options{}); !errors.Is(err, tile.ErrSize) || errors.Is(err, ErrInvalid) || exit.Code(err) != 2 {
				t.Errorf("%s: %v, want ErrSize and exit code 2", name, err)
			}
		})
	}
}

// A run must not compute a result that it then has no room to write.
func TestWritingTakesNoBufferForARow(t *testing.T) {
	flat := tiletest.Must(tile.New(1<<26, 1))
	for _, format := range []Format{RLE, Cells, Life106, PBM, PNG} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tiletest.Must(0, Write(io.Discard, flat, WriteOptions{Format: format}))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
			t.Errorf("%s took %d bytes for a row of 8 MiB", format, used)
		}
	}
}
