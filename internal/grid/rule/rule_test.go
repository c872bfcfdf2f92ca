package rule

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
)

const lifeAsMap = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"

func mustParse(t testing.TB, text string) Rule {
	t.Helper()
	r, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var spellings = map[string][]string{
	"B3/S23":             {"3B/23S", "B3aceijknqry/S2-3", "B2-aceikn3/S23"},
	"B2-a/S12":           {"B2cekin/S12", "b2-as12", "12/2-a", "B2-a_S12", "S12/B2-A", "B2ce2ikn/S1ce2", "Just Friends"},
	"B3/S2-i34q":         {"tlife", "b3s2-i34q", "B3/S4q32-i"},
	"B2-ac/S1e":          {"B2-a2-c/S1-c"},
	"B4aceikny/S":        {"B4-qjrtwz/S"},
	"B2cin/S":            {"B2nic", "B2-aek/S"},
	"B2/S34H":            {"b2s34h", "34/2H", "B2 / S43 H"},
	"B13/S012V":          {"012/13v"},
	"B/SH":               {"/h"},
	lifeAsMap:            {lifeAsMap + "==", "map" + lifeAsMap[3:], lifeAsMap[:88] + "P"},
	"MAPAAD//w":          {"MAPAAD//w==", "MAPAAD///"},
	lifeAsMap[:24] + "A": {lifeAsMap[:24] + "B=="},
}

func TestSpellings(t *testing.T) {
	for canonical, others := range spellings {
		want := mustParse(t, canonical)
		for _, text := range append(others, canonical) {
			if got := mustParse(t, text); got != want || got.String() != canonical {
				t.Errorf("%s is read as %v, not %s", text, got, canonical)
			}
		}
	}
}

var faults = map[string]string{
	"B1a/S":          `"1a"; the letters for 1 are ce`,
	"B3/S5z":         `"5z"`,
	"B0c/S":          "0 takes no letters",
	"B3/S2x":         "'x' is out of place after 2",
	"B3/S2é":         "'é' is out of place",
	"B3/S2a-c":       "'-' is out of place",
	"B-a/S2":         `"-a" stands where a count`,
	"23B3":           `"23" could be`,
	"B3/B2":          "B twice",
	"B22a/S":         `"2a" contradicts`,
	"B2a2-c/S":       `"2-c" contradicts`,
	"B7/S2H":         "counts 7, and a cell has only 6",
	"B2/S5V":         "counts 5, and a cell has only 4",
	"B2a/S2V":        `"2a" has a Hensel letter`,
	"B2H/S34":        "at the end",
	"B2o/S2m34H":     "isotropic hexagonal",
	"MAPAAAA":        "followed by 4",
	"MAPAA.AAA":      "'.', character 3",
	lifeAsMap + "/3": "Generations",
	"B2-a/S12/3":     "Generations",
	"B3/S23History":  "leave that word out",
	"BriansBrain":    "rule tables",
	"BBM-Margolus":   "rule tables",
	"W30":            "Wolfram",
}

func TestErrorsPointAtTheFault(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMarkedRules(t *testing.T) {
	for text, want := range map[string]string{
		"LifeHistory": "B3/S23", "lifesuper": "B3/S23", "B2-a/S12History": "B2-a/S12", "B2/S34HSuper": "B2/S34H", lifeAsMap + "Super": lifeAsMap,
	} {
		if r, marked, err := ParseMarked(text); err != nil || !marked || r.String() != want {
			t.Errorf("%s: got %v, %v, %v", text, r, marked, err)
		}
	}
	if _, marked, err := ParseMarked("MAPASuper"); marked || err != nil {
		t.Errorf("a MAP that ends in Super: got %v, %v", marked, err)
	}
}

func TestTopBitOfAHexagonalMap(t *testing.T) {
	const topBit = "MAPAAAAAAAAAAD//////////w"
	for text, cell := range map[string]Neighbourhood{topBit: South, topBit + "Super": NorthWest} {
		if r, _, err := ParseMarked(text); err != nil || r.Table() != TableOf(func(n Neighbourhood) bool { return n&cell != 0 }) {
			t.Errorf("%s is read as %v, %v", text, r, err)
		}
	}
}

func TestLettersDivideEachCount(t *testing.T) {
	for state := range 2 {
		for count := 1; count < 8; count++ {
			var seen Table
			for i, set := range withLetter[state][count] {
				if set.without(seen) != set {
					t.Errorf("%d%c overlaps an earlier letter", count, letters[count][i])
				}
				seen = seen.union(set)
			}
			if seen != withCount[moore][state][count] {
				t.Errorf("the letters of %d do not add up to it", count)
			}
		}
	}
}

func TestKindsOfRule(t *testing.T) {
	for text, want := range map[string][2]bool{
		"B3/S23": {true, true}, "B2-a/S12": {true, false}, "B2/S013V": {true, false}, "B2/S34H": {false, false},
		"B/SH": {true, false}, lifeAsMap: {true, false}, "MAPAAD//w": {false, false},
	} {
		if r := mustParse(t, text); r.Table().Isotropic() != want[0] || IsBS(text) != want[1] {
			t.Errorf("%s: isotropic %v, B/S %v", text, r.Table().Isotropic(), IsBS(text))
		}
	}
	if mustParse(t, lifeAsMap).Table() != Life.Table() {
		t.Error("Golly's MAP of Life is not Life")
	}
	if north := mustParse(t, "MAPAAD//w").Table(); north != TableOf(func(n Neighbourhood) bool { return n&North != 0 }) {
		t.Error("north is not the top bit of a von Neumann MAP's index")
	}
}

func TestNextNeedsEveryArrangement(t *testing.T) {
	r := mustParse(t, "B2-a3/S12")
	if r.Next(false, 2) || !r.Next(false, 3) || !r.Next(true, 2) || r.Next(true, 9) || r.Next(true, -1) {
		t.Errorf("Next is wrong for %v", r)
	}
}

func TestEveryTableHasANotation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		isotropic := Table{}
		for range random.IntN(200) {
			isotropic = isotropic.union(images(Neighbourhood(random.IntN(Neighbourhoods))))
		}
		for _, table := range []Table{isotropic, TableOf(func(Neighbourhood) bool { return random.IntN(2) == 0 })} {
			if r := FromTable(table); mustParse(t, r.String()) != r {
				t.Fatalf("%v does not read back", r)
			}
		}
	}
}

func TestAVeryLongTextIsRefusedUnread(t *testing.T) {
	text := "B" + strings.Repeat("3", longestText) + "/S23"
	if _, _, err := ParseMarked(text + "History"); err == nil || !strings.Contains(err.Error(), "bytes long") || len(err.Error()) > 200 {
		t.Errorf("got %.300v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range spellings {
		f.Add(texts[0])
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, _, err := ParseMarked(text); err == nil && mustParse(t, r.String()) != r {
			t.Errorf("%q is printed as %v, which is another rule", text, r)
		} else if err != nil && strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("the error %q is not safe for a terminal", err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		mustParse(b, "B3678/S34678")
	}
}
