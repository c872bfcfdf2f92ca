package macrocell

import (
	"bytes"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/reference/planetest"
)

func TestMoreLeavesThanTheWriterRemembers(t *testing.T) {
	want := planetest.Soup(plane.Rect{X: -99, Width: 8 * 1000, Height: 8 * mostKnownLeaves / 800}, 0.2, 1, rule.Life)
	var text bytes.Buffer
	if err := Write(&text, want); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadCells(&text); err != nil || got.Digest() != want.Digest() {
		t.Errorf("read %v cells of %v, with the error %v", got.Population(), want.Population(), err)
	}
}
