package apgcode

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Symmetry is one of Catagolue's ways to make a soup of the SHA-256 of its name.
type Symmetry struct {
	name     string
	rowShift int    // a row has 1<<rowShift of the 256 bits
	images   string // of those cells, whose union is the soup
	a, b     int64  // X takes x to a-x, and Y takes y to b-y
}

// In an image, read from the right: S is all the cells. U is those with x >= y and
// their transposes, and L likewise with x <= y. T transposes, and X and Y mirror.
var symmetries = []Symmetry{
	{"C1", 4, "S", 0, 0},
	{"8x32", 5, "S", 0, 0},
	{"4x64", 6, "S", 0, 0},
	{"2x128", 7, "S", 0, 0},
	{"1x256", 8, "S", 0, 0},
	{"C2_1", 4, "S XYS", 0, 0},
	{"C2_2", 4, "TS XYTS", -1, 0},
	{"C2_4", 4, "S XYS", -1, -1},
	{"C4_1", 4, "S XYS XTS YTS", 0, 0},
	{"C4_4", 4, "S XYS XTS YTS", -1, -1},
	{"D2_+1", 4, "S YS", 0, 0},
	{"D2_+2", 4, "S YS", 0, -1},
	{"D2_x", 4, "U", 0, 0},
	{"D4_+1", 4, "S XYS XS YS", 0, 0},
	{"D4_+2", 4, "S XYS XS YS", -1, 0},
	{"D4_+4", 4, "S XYS XS YS", -1, -1},
	{"D4_x1", 4, "U XYU XL YL", 0, 0},
	{"D4_x4", 4, "U XYU XL YL", -1, -1},
	{"D8_1", 4, "U XYU XU YU", 0, 0},
	{"D8_4", 4, "U XYU XU YU", -1, -1},
}

// Symmetries lists the names that ParseSymmetry knows.
func Symmetries() (names []string) {
	for _, s := range symmetries {
		names = append(names, s.name)
	}
	return names
}

// ParseSymmetry returns the symmetry of that name, in either case.
func ParseSymmetry(name string) (Symmetry, error) {
	for _, s := range symmetries {
		if strings.EqualFold(s.name, name) {
			return s, nil
		}
	}
	return Symmetry{}, exit.Inputf("there is no symmetry %.60q: use one of %s", name, strings.Join(Symmetries(), ", "))
}

// String returns the name as Catagolue spells it.
func (s Symmetry) String() string { return s.name }

// Soup returns the live cells of a soup in reading order, in the buffer if they
// fit. Its name is a search's root and then its number, in decimal.
func (s Symmetry) Soup(buffer []plane.Point, name []byte) []plane.Point {
	hash, cells := sha256.Sum256(name), buffer[:0]
	for first := 0; first < 256; first += 64 {
		for word := bits.Reverse64(binary.BigEndian.Uint64(hash[first/8:])); word != 0; word &= word - 1 {
			bit := int64(first + bits.TrailingZeros64(word))
			cells = append(cells, plane.Point{X: bit & (1<<s.rowShift - 1), Y: bit >> s.rowShift})
		}
	}
	if s.images == "S" {
		return cells
	}
	if s.name == "C2_2" && bytes.HasPrefix(name, []byte("l_")) {
		s.images = "S XYS" // these roots are of an older apgsearch, which did not transpose
	}
	drawn := len(cells)
	for image := range strings.FieldsSeq(s.images) {
		source, moves := image[len(image)-1], image[:len(image)-1]
		for _, c := range cells[:drawn] {
			if source == 'S' {
				cells = append(cells, s.move(c, moves))
			} else if source == 'U' && c.X >= c.Y || source == 'L' && c.X <= c.Y {
				cells = append(cells, s.move(c, moves), s.move(s.move(c, "T"), moves))
			}
		}
	}
	return inReadingOrder(append(cells[:0], cells[drawn:]...))
}

func (s Symmetry) move(c plane.Point, moves string) plane.Point {
	for i := len(moves) - 1; i >= 0; i-- {
		switch moves[i] {
		case 'T':
			c.X, c.Y = c.Y, c.X
		case 'X':
			c.X = s.a - c.X
		case 'Y':
			c.Y = s.b - c.Y
		}
	}
	return c
}
