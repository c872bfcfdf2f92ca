package macrocell

import (
	"bytes"
	"errors"
	"strings"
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
	// The largest pattern that an engine may save must be read within the same memory.
	planetest.LimitMemory(t, 5*want.Bytes())
	if err := plane.CheckRoomToSave(want.Bytes()); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadCells(&text); err != nil || got.Digest() != want.Digest() {
		t.Errorf("read %v cells of %v, with the error %v", got.Population(), want.Population(), err)
	}
}

func TestAChildsNumberDoesNotOverflow(t *testing.T) {
	for _, child := range []string{"2147483648", "4294967297", "9223372036854775808", "18446744073709551617"} {
		if _, err := ReadCells(strings.NewReader("*$\n4 0 0 0 " + child + "\n")); !errors.Is(err, ErrSyntax) {
			t.Errorf("with the child %s got %v", child, err)
		}
	}
}
