package snapfile

import (
	"bytes"
	"io"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
)

func TestAPlaneOfManyFramesIsReadBack(t *testing.T) {
	for _, height := range []int64{500, 900, 1300, 2400} {
		want := planetest.Soup(plane.Rect{Width: 2048, Height: height}, 0.3, 1, rule.Life)
		var file bytes.Buffer
		if err := WritePlane(&file, want, plane.Rect{}); err != nil {
			t.Fatal(err)
		}
		if got, _, err := ReadPlane(&file); err != nil || got.Digest() != want.Digest() {
			t.Errorf("%d rows: read %v cells of %v, with the error %v", height, got.Population(), want.Population(), err)
		}
	}
}

func BenchmarkWritePlaneOfChaos(b *testing.B) {
	soup := planetest.Soup(plane.Rect{Width: 8192, Height: 8192}, 0.3, 1, rule.Life)
	for b.Loop() {
		if err := WritePlane(io.Discard, soup, plane.Rect{}); err != nil {
			b.Fatal(err)
		}
	}
}
