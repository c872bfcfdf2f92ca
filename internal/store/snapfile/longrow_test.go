package snapfile

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/tile"
)

const longRow = 8*maxFrameBytes + 3

func TestDigestInPiecesIsThatOfWholeRows(t *testing.T) {
	g := (*cells.Grid)(soup(t, 5_000_003, 3, comm.Solo{}))
	var want cells.Tally
	row := make([]byte, g.PackedSize())
	for y := range g.Height() {
		g.Pack(y, row)
		want.AddRow(y, row)
	}
	if got := g.Tally(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// The first release compressed a long row in one call, with either codec.
func TestLongRowsCompressedWholeAreRead(t *testing.T) {
	empty, _ := tile.New(longRow, 2)
	for _, want := range []*tile.Torus{soup(t, longRow, 2, comm.Solo{}), empty} {
		h := headerOf(want, 0)
		file := bytes.NewBuffer(h.opening())
		var index []byte
		err := compressBand((*cells.Grid)(want), func(labelled []byte) error {
			index = append(index, labelled[prefixSize:labelSize]...)
			file.Write(labelled)
			return nil
		})
		if err = errors.Join(err, writeTrailer(file, h, index)); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(file); err != nil || !bytes.Equal(image(got), image(want)) {
			t.Errorf("the cells differ, or %v", err)
		}
	}
}

func TestDamageInLongRowsIsFound(t *testing.T) {
	data := saved(t, longRow, 1, 1)
	label := len(parts(data)[0])
	frameEnd := label + len(parts(data)[1])
	for _, at := range []int{label + labelSize - 1, label + labelSize, label + labelSize + 5, len(data) / 2, frameEnd - 1} {
		flipped := slices.Clone(data)
		flipped[at] ^= 1
		for _, spoiled := range [][]byte{flipped, data[:at]} {
			if _, err := Verify(bytes.NewReader(spoiled)); !errors.Is(err, ErrDamaged) {
				t.Errorf("damage at byte %d gave %v", at, err)
			}
		}
		_, err := Verify(io.MultiReader(bytes.NewReader(data[:at]), iotest.ErrReader(syscall.EIO)))
		if !errors.Is(err, syscall.EIO) || errors.Is(err, ErrDamaged) {
			t.Errorf("a failure to read byte %d gave %v", at, err)
		}
	}
}

func TestLongRowsAreNotHeldWhole(t *testing.T) {
	const rowSize = 32 << 20
	torus, _ := tile.New(8*rowSize, 1)
	var file bytes.Buffer
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := errors.Join(Write(&file, torus), ReadInto(&file, torus))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || allocated > rowSize/4 {
		t.Errorf("allocated %d bytes for a row of %d, and got %v", allocated, rowSize, err)
	}
}
