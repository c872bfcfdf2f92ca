package gridfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/frame"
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

func TestALargeMarginIsNoted(t *testing.T) {
	glider := planetest.Drawn(planetest.Glider, plane.Point{})
	for _, c := range []struct {
		format pattern.Format
		p      plane.Plane
		side   int
		noted  bool
	}{
		{pattern.Matrix, glider, 6000, true},
		{pattern.Matrix, glider, 4000, false},
		{pattern.Life106, glider, 6000, false},
		{pattern.Matrix, planetest.Drawn(planetest.Glider, plane.Point{}, plane.Point{X: 2500, Y: 2500}), 6000, false},
	} {
		var note string
		out := tiletest.Must(NewOutput(Target{Path: Standard, Format: c.format, Stdout: io.Discard, Note: func(message string) { note = message }}))
		if err := out.WritePlane(t.Context(), c.p, frame.Centred(c.side, c.side)); err != nil || strings.Contains(note, "--region live") != c.noted {
			t.Errorf("%s in a frame of %d: got the note %q; %v", c.format, c.side, note, err)
		}
	}
}
