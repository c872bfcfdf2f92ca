package gridfile

import (
	"bytes"
	"errors"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

func TestTextSizeIsNearTheTruth(t *testing.T) {
	torus, err := tile.New(300, 200)
	if err != nil {
		t.Fatal(err)
	}
	for _, density := range []float64{0.03, 0.5, 0.9} {
		if err := torus.FillSoup(density, 1); err != nil {
			t.Fatal(err)
		}
		for _, format := range textFormats {
			if format == pattern.Macrocell {
				continue // it is never refused
			}
			var file bytes.Buffer
			err := pattern.Write(&file, torus, pattern.WriteOptions{Format: format})
			if ratio := textSize(format, 300, 200, func() float64 { return float64(torus.Population()) }) / float64(file.Len()); err != nil || ratio < 0.6 || ratio > 1.4 {
				t.Errorf("%s at density %v: the estimate is %.2f of the size; %v", format, density, ratio, err)
			}
		}
	}
}

func TestABoxThatHasGrownIsCheckedAgain(t *testing.T) {
	var file bytes.Buffer
	out := tiletest.Must(NewOutput(Target{Path: Standard, Format: pattern.Matrix, Stdout: &file}))
	grown := planetest.Drawn(planetest.Glider, plane.Point{}, plane.Point{X: 30_000, Y: 30_000})
	if err := out.WritePlane(t.Context(), grown, plane.Rect{}); !errors.Is(err, exit.ErrInput) || file.Len() > 0 {
		t.Errorf("wrote %d bytes; %v", file.Len(), err)
	}
}
