package gridfile

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/spool"
)

// apgPrefix starts a path that names one of Catagolue's objects, as in
// apg:xq4_153, or one of its soups, as in apg:C1/benchseed0.
const apgPrefix = "apg:"

// isApg is false if there is a file of that name.
func (s Source) isApg() bool {
	if !strings.HasPrefix(s.Path, apgPrefix) {
		return false
	}
	_, err := s.FS.Stat(s.Path)
	return err != nil
}

// suggestApg adds to the error for a missing file, if its path only lacks the prefix.
func (s Source) suggestApg(err error) error {
	if _, notApg := apgCells(s.Path); notApg != nil {
		return err
	}
	return fmt.Errorf("%w; for Catagolue's pattern of that name, write %s%s", err, apgPrefix, s.Path)
}

// spoolApg returns what such a path names as an RLE file that states no rule.
func spoolApg(path string) (*spool.Spool, error) {
	cells, err := apgCells(strings.TrimPrefix(path, apgPrefix))
	if err != nil {
		return nil, err
	}
	var first, last plane.Point
	for _, c := range cells {
		first = plane.Point{X: min(first.X, c.X), Y: min(first.Y, c.Y)}
		last = plane.Point{X: max(last.X, c.X), Y: max(last.Y, c.Y)}
	}
	text := new(bytes.Buffer)
	fmt.Fprintf(text, "x = %d, y = %d\n", last.X-first.X+1, last.Y-first.Y+1)
	at := first
	for _, c := range cells {
		if c.Y > at.Y {
			fmt.Fprintf(text, "%d$", c.Y-at.Y)
			at.X = first.X
		}
		if c.X > at.X {
			fmt.Fprintf(text, "%db", c.X-at.X)
		}
		text.WriteString("o\n")
		at = plane.Point{X: c.X + 1, Y: c.Y}
	}
	text.WriteString("!\n")
	return spool.New(bytes.NewReader(text.Bytes()))
}

func apgCells(name string) ([]plane.Point, error) {
	kind, soup, isSoup := strings.Cut(name, "/")
	object, notObject := apgcode.Decode(kind)
	switch symmetry, notSymmetry := apgcode.ParseSymmetry(kind); {
	case notSymmetry == nil && soup == "":
		return nil, exit.Inputf("name the soup after its symmetry, as in apg:%s/benchseed0", symmetry)
	case notSymmetry == nil:
		return symmetry.Soup(nil, []byte(soup)), nil
	case !isSoup:
		return object, notObject
	case notObject == nil:
		return nil, exit.Inputf("give the apgcode alone, as in apg:%.60s, and any rule with --rule", kind)
	default:
		return nil, notSymmetry
	}
}
