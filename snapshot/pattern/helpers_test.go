package pattern_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

var writable = []pattern.Format{
	pattern.RLE, pattern.Cells, pattern.Stars, pattern.Life106, pattern.Matrix,
	pattern.CSV, pattern.NPY, pattern.MAT, pattern.PBM, pattern.PGM, pattern.PNG,
}

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func sized(width, height int) pattern.Options { return pattern.Options{Width: width, Height: height} }

func read(t fataler, file string, options pattern.Options) (*tile.Torus, pattern.Info) {
	t.Helper()
	torus, info, err := pattern.Read(strings.NewReader(file), options)
	if err != nil {
		t.Fatalf("reading %.200q: %v", file, err)
	}
	return torus, info
}

func write(t fataler, torus *tile.Torus, options pattern.WriteOptions) string {
	t.Helper()
	var file bytes.Buffer
	if err := pattern.Write(&file, torus, options); err != nil {
		t.Fatalf("writing %s: %v", options.Format, err)
	}
	return file.String()
}

// rows spells a torus as in "010/001/111".
func rows(torus *tile.Torus) string {
	var text []byte
	for y := range torus.Height() {
		for x := range torus.Width() {
			if text = append(text, '0'); torus.Alive(x, y) {
				text[len(text)-1] = '1'
			}
		}
		text = append(text, '/')
	}
	return string(text[:len(text)-1])
}

// liveCells lists the live cells in reading order, as in "(1,0) (2,1)".
func liveCells(torus *tile.Torus) string {
	var cells []string
	for y := range torus.Height() {
		for x := range torus.Width() {
			if torus.Alive(x, y) {
				cells = append(cells, fmt.Sprintf("(%d,%d)", x, y))
			}
		}
	}
	return strings.Join(cells, " ")
}

// refuses checks that a file is invalid, for the given reason.
func refuses(t *testing.T, file string, options pattern.Options, want string) {
	t.Helper()
	_, _, err := pattern.Read(strings.NewReader(file), options)
	if !errors.Is(err, pattern.ErrInvalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("reading %.200q: %v; want ErrInvalid, saying %q", file, err, want)
	}
}

// atMost makes tori of up to that many cells.
func atMost(cells float64) func(width, height int) (*tile.Torus, error) {
	return func(width, height int) (*tile.Torus, error) {
		if float64(width)*float64(height) > cells {
			return nil, fmt.Errorf("%w: %dx%d is too large for this test", tile.ErrSize, width, height)
		}
		return tile.New(width, height)
	}
}

// needsWideInts skips a test whose coordinates a 32-bit program refuses.
func needsWideInts(t *testing.T) {
	if bits.UintSize < 64 {
		t.Skip("coordinates are limited to 2^28")
	}
}
