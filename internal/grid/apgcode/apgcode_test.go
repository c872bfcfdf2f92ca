package apgcode

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// must is tiletest.Must, which depends on this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func still(cells []plane.Point) string { return Encode([][]plane.Point{cells}, false) }

// turned returns cells in reading order, with the top left of their box at the origin.
func turned(cells []plane.Point, turn Turn) (to []plane.Point) {
	corner := turn.Apply(cells[0])
	for _, c := range cells {
		c = turn.Apply(c)
		to, corner = append(to, c), plane.Point{X: min(corner.X, c.X), Y: min(corner.Y, c.Y)}
	}
	for i, c := range to {
		to[i] = plane.Point{X: c.X - corner.X, Y: c.Y - corner.Y}
	}
	return inReadingOrder(to)
}

func TestGapsAndOversizedObjects(t *testing.T) {
	for gap, want := range map[int64]string{1: "101", 2: "1w1", 3: "1x1", 4: "1y01", 39: "1yz1", 40: "1yz01", 43: "1yzy01", 78: "1yzyz1"} {
		if got := draw(nil, inStrips(nil, []plane.Point{{}, {X: gap + 1}}, 0, LongestDrawing), LongestDrawing); string(got) != want {
			t.Errorf("a gap of %d is %s, want %s", gap, got, want)
		}
	}
	// This is the widest that can be drawn: 1, yz 639 times, and 1.
	for extra, length := range []int{len("xs2_") + LongestDrawing, len("ov_s2")} {
		if got := still([]plane.Point{{}, {X: 639*longestGap + 1 + int64(extra)}}); len(got) != length {
			t.Errorf("got %.20s, of %d characters", got, len(got))
		}
	}
	far := []plane.Point{{}, {X: 1 << 50}}
	if got := [3]string{still(far), Encode([][]plane.Point{far, far}, false), Encode([][]plane.Point{far, far}, true)}; got != [3]string{"ov_s2", "ov_p2", "ov_q2"} {
		t.Error(got)
	}
}

func TestAnyCellsComeBackUnderAnyTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		cells := make([]plane.Point, 1+random.IntN(40))
		width, height := 1+random.Int64N(120), 1+random.Int64N(30)
		for i := range cells {
			cells[i] = plane.Point{X: random.Int64N(width) - 50, Y: random.Int64N(height)}
		}
		cells = inReadingOrder(cells)
		_, _, turn := Canonical([][]plane.Point{cells})
		code := still(cells)
		if got := must(Decode(code)); !slices.Equal(got, turned(cells, turn)) {
			t.Fatalf("%v is %s, which draws %v", cells, code, got)
		}
		if got := still(turned(cells, Turn(random.IntN(Turns)))); got != code {
			t.Fatalf("%s is %s when turned", code, got)
		}
	}
}

func TestBadCodesAreExplained(t *testing.T) {
	for code, want := range map[string]string{
		"": "no apgcode", "xs4_33 ": "no apgcode", "XS4_33": "no apgcode", "xs5_33": "draws 4", "xp2_7y": "cut short",
		"ov_s400": "holds no cells", "yl384_1_59_7aeb": "holds no cells",
	} {
		if _, err := Decode(code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", code, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for code := range names {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		cells, err := Decode(code)
		if err != nil || len(cells) == 0 {
			return
		}
		if again := still(cells); again[0] == 'x' && still(must(Decode(again))) != again {
			t.Errorf("%s does not come back", again)
		}
	})
}

func TestSoupsHaveTheirSymmetries(t *testing.T) {
	soup := func(symmetry, name string) []plane.Point {
		return must(ParseSymmetry(symmetry)).Soup(nil, []byte(name))
	}
	if got := len(soup("C1", "benchseed0")); got != 133 {
		t.Errorf("benchseed0 has %d cells", got)
	}
	if got := soup("8x32", "abc")[:5]; !slices.Equal(got, []plane.Point{{X: 0}, {X: 2}, {X: 3}, {X: 4}, {X: 6}}) {
		t.Errorf("a hash that starts 0xba gives %v", got)
	}
	for name, turn := range map[string]Turn{"l_1": 0, "k_1": 4} {
		if c := soup("C1", name); slices.ContainsFunc(c, func(c plane.Point) bool { return !slices.Contains(soup("C2_2", name), turn.Apply(c)) }) {
			t.Errorf("C2_2/%s lacks its C1 soup under turn %d", name, turn)
		}
	}
	// The sides of the box, and how many turns leave the soup as it is.
	for name, want := range map[string][3]int64{
		"C1": {16, 16, 1}, "8x32": {32, 8, 1}, "4x64": {64, 4, 1}, "2x128": {128, 2, 1}, "1x256": {256, 1, 2},
		"C2_1": {31, 31, 2}, "C2_2": {32, 31, 2}, "C2_4": {32, 32, 2}, "C4_1": {31, 31, 4}, "C4_4": {32, 32, 4},
		"D2_+1": {16, 31, 2}, "D2_+2": {16, 32, 2}, "D2_x": {16, 16, 2},
		"D4_+1": {31, 31, 4}, "D4_+2": {32, 31, 4}, "D4_+4": {32, 32, 4}, "D4_x1": {31, 31, 4}, "D4_x4": {32, 32, 4},
		"D8_1": {31, 31, 8}, "D8_4": {32, 32, 8},
	} {
		var got [3]int64
		for _, soupName := range []string{"a", "b", "c", "d", "e", "f"} {
			cells := turned(soup(name, soupName), 0)
			for _, c := range cells {
				got[0], got[1] = max(got[0], c.X+1), max(got[1], c.Y+1)
			}
			got[2] = 0
			for turn := range Turn(Turns) {
				if slices.Equal(turned(cells, turn), cells) {
					got[2]++
				}
			}
		}
		if got != want {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}

// These are the commonest objects on Catagolue.
func TestNamesAreLifesAlone(t *testing.T) {
	for name, code := range map[string]string{
		"block": "xs4_33", "blinker": "xp2_7", "beehive": "xs6_696", "glider": "xq4_153", "loaf": "xs7_2596", "boat": "xs5_253",
		"ship": "xs6_356", "tub": "xs4_252", "pond": "xs8_6996", "long boat": "xs7_25ac", "toad": "xp2_7e", "ship-tie": "xs12_g8o653z11",
		"beacon": "xp2_318c", "barge": "xs6_25a4", "half-bakery": "xs14_g88m952z121", "mango": "xs8_69ic", "eater 1": "xs7_178c",
		"lightweight spaceship": "xq4_6frc", "long barge": "xs8_25ak8", "aircraft carrier": "xs6_39c",
		"pulsar": "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
	} {
		if Name(rule.Life, code) != name || CodeOf(rule.Life, strings.ToUpper(name)) != code || Name(must(rule.Parse("HighLife")), code) != "" {
			t.Errorf("%s is not %s, in Life alone", code, name)
		}
	}
}
