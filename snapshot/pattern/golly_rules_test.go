package pattern_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// ruleFamilies spell random rules, seldom in the canonical way. None has B0, under
// which Golly steps another rule.
var ruleFamilies = map[string]func(*rand.Rand) string{
	"B/S":             func(r *rand.Rand) string { return randomConditions(r, 8, false) },
	"Hensel":          func(r *rand.Rand) string { return randomConditions(r, 8, true) },
	"hexagonal":       func(r *rand.Rand) string { return randomConditions(r, 6, false) + "h" },
	"von Neumann":     func(r *rand.Rand) string { return randomConditions(r, 4, false) + "V" },
	"MAP":             func(r *rand.Rand) string { return randomMap(r, 512) },
	"hexagonal MAP":   func(r *rand.Rand) string { return randomMap(r, 128) },
	"von Neumann MAP": func(r *rand.Rand) string { return randomMap(r, 32) },
}

func randomConditions(r *rand.Rand, neighbours int, withLetters bool) string {
	letters := []string{"", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz"}
	part := func(least int) (text string) {
		for _, count := range r.Perm(neighbours + 1) {
			if count < least || r.IntN(3) == 0 {
				continue
			}
			text += fmt.Sprint(count)
			if choice := letters[min(count, 8-count)]; withLetters && choice != "" {
				text += []string{"", "-"}[r.IntN(2)]
				for _, i := range r.Perm(len(choice))[:1+r.IntN(len(choice))] {
					text += choice[i : i+1]
				}
			}
		}
		return text
	}
	forms := []string{"B%s/S%s", "b%ss%s", "S%[2]s/B%[1]s", "%[2]s/%[1]s", "B%s/%s"}
	return fmt.Sprintf(forms[r.IntN(len(forms))], part(1), part(0))
}

func randomMap(r *rand.Rand, bits int) string {
	table := make([]byte, bits/8)
	for i := range table {
		table[i] = byte(r.Uint32())
	}
	table[0] &^= 0x80
	return "MAP" + []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding}[r.IntN(2)].EncodeToString(table)
}

var macrocellRule = regexp.MustCompile(`(?m)^#R (.*)$`)

func TestGollyAgreesOnEveryFamilyAndEdge(t *testing.T) {
	needGolly(t)
	random := rand.New(rand.NewPCG(3, 4))
	for _, family := range slices.Sorted(maps.Keys(ruleFamilies)) {
		for _, form := range []string{"T%d,%d", "P%d,%d", "T%d+3,%d", "T%d,%d-2", "K%d*,%d", "K%d,%d*", "K%d*+1,%d", "K%d,%d*+1", "C%d,%d", "S%[1]d"} {
			for _, most := range []int{8, 100} {
				width, height := 4+random.IntN(most), 4+random.IntN(most)
				if form[0] == 'S' {
					height = width
				}
				spelling := ruleFamilies[family](random) + ":" + fmt.Sprintf(form, width, height)
				stepsAsGollyDoes(t, tiletest.Soup(width, height, 0.4, random.Uint64()), spelling, 1+random.Int64N(70))
			}
		}
	}
}

// stepsAsGollyDoes gives both programs one file, and compares the cells and the canonical rule.
func stepsAsGollyDoes(t *testing.T, soup *tile.Torus, spelling string, to int64) {
	t.Helper()
	file := strings.Replace(write(t, soup, pattern.WriteOptions{Format: pattern.RLE}), "B3/S23:"+soup.Edges(), spelling, 1)
	ours, _ := read(t, file, pattern.Options{})
	stepped(t, ours, to)
	saved := bgolly(t, tempFile(t, file), to, "end.mc", "-h")
	if canonical := macrocellRule.FindStringSubmatch(saved)[1]; canonical != ours.Rule().String()+":"+ours.Edges() {
		t.Errorf("%s is %s to Golly, and %v:%s to us", spelling, canonical, ours.Rule(), ours.Edges())
	}
	if theirs, _ := read(t, saved, pattern.Options{}); theirs.Digest() != ours.Digest() {
		t.Errorf("under %s the cells differ at generation %d", spelling, to)
	}
}

// Random rules could hide two letters that had changed places.
func TestGollyAgreesOnEachHenselLetter(t *testing.T) {
	needGolly(t)
	for count, letters := range []string{1: "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"} {
		for _, letter := range letters {
			stepsAsGollyDoes(t, tiletest.Soup(48, 48, float64(count)/8, 1), fmt.Sprintf("B%d%c/S%[1]d-%[2]c:T48,48", count, letter), 1)
		}
	}
}

func TestGollyAgreesOnRareRuleSpellings(t *testing.T) {
	needGolly(t)
	for _, spelling := range []string{"3B/23S", "B2-3/S", "B2-aceikn3/S2", "B2a2c_S12", "B2-a2-c/S1", "s2b2a", "B2h", "/1V"} {
		stepsAsGollyDoes(t, tiletest.Soup(20, 20, 0.3, 1), spelling+":T20,20", 2)
	}
}

func TestGollyPlacesPatternsAlikeBesideDeadEdges(t *testing.T) {
	needGolly(t)
	for _, header := range []string{"x = 3, y = 3", "x = 0, y = 0", "x = 2, y = 1", "x = 40, y = 3", "x = 6, y = 8", "#CXRLE Pos=1,-4\nx = 0, y = 0"} {
		file := header + ", rule = B3/S23:P9,8\nbo$2bo$3o!\n"
		ours, _ := read(t, file, pattern.Options{})
		if golly, _ := read(t, bgolly(t, tempFile(t, file), 0, "same.mc", "-h"), pattern.Options{}); golly.Digest() != ours.Digest() {
			t.Errorf("%q: we have %s, and Golly has %s", file, liveCells(ours), liveCells(golly))
		}
	}
}

// Under B0 and S8 Golly holds the complement, so its dead edges are truly alive.
func TestGollysDeadEdgesDifferUnderB0(t *testing.T) {
	needGolly(t)
	const file = "x = 0, y = 0, rule = B0123478/S01234678:P6,6\n!\n"
	var warning error
	ours, _ := read(t, file, pattern.Options{Warn: func(err error) { warning = err }})
	if warning == nil || !strings.Contains(warning.Error(), "beyond the edges") {
		t.Errorf("the warning is %v", warning)
	}
	full := complement(t, ours) // as Golly understands the file
	if err := full.SetEdges("dead"); err != nil {
		t.Fatal(err)
	}
	stepped(t, full, 1)
	theirs, _ := read(t, bgolly(t, tempFile(t, file), 1, "end.rle"), pattern.Options{})
	if theirs.Population() != 0 || full.Population() == 36 {
		t.Errorf("Golly lost %d of 36 cells, and we kept %d", theirs.Population(), full.Population())
	}
}
