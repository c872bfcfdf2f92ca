package gridfile

import (
	"bytes"
	"testing"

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
