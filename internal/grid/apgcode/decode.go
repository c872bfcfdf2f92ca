package apgcode

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

var (
	drawn   = regexp.MustCompile(`^x([spq])(0|[1-9][0-9]*)_([0-9a-z]+)$`)
	undrawn = regexp.MustCompile(`^(ov_|yl[0-9]|zz_|PATHOLOGICAL$)`)
)

// Decode returns the cells that a code draws, in reading order, with the top left
// of the drawing at the origin. The code need not be the canonical one.
func Decode(code string) ([]plane.Point, error) {
	parts := drawn.FindStringSubmatch(code)
	if undrawn.MatchString(code) {
		return nil, exit.Inputf("the apgcode %.60q holds no cells: only those that start with xs, xp or xq do", code)
	} else if parts == nil {
		return nil, exit.Inputf("%.60q is no apgcode, such as xs4_33, xp2_7 or xq4_153", code)
	}
	var cells []plane.Point
	var x, top int64
	for text := parts[3]; text != ""; text = text[1:] {
		switch text[0] {
		case 'w':
			x += 2
		case 'x':
			x += 3
		case 'y':
			if text = text[1:]; text == "" {
				return nil, exit.Inputf("the apgcode %.60q is cut short: a digit must follow y", code)
			}
			x += 4 + int64(strings.IndexByte(digits, text[0]))
		case 'z':
			x, top = 0, top+stripRows
		default:
			for y, column := top, strings.IndexByte(digits, text[0]); column != 0; y, column = y+1, column>>1 {
				if column&1 != 0 {
					cells = append(cells, plane.Point{X: x, Y: y})
				}
			}
			x++
		}
	}
	if parts[1] == "s" && parts[2] != strconv.Itoa(len(cells)) {
		return nil, exit.Inputf("the apgcode %.60q says %s cells, but draws %d: is it mistyped?", code, parts[2], len(cells))
	}
	return inReadingOrder(cells), nil
}

// inReadingOrder sorts cells, and drops repeats.
func inReadingOrder(cells []plane.Point) []plane.Point {
	slices.SortFunc(cells, plane.Point.Compare)
	return slices.Compact(cells)
}
