package edge

import (
	"image"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/grid/rule"
)

// The cells of each grid are lettered in reading order, and shown with a border.
func TestPavingsGiveGollysNeighbours(t *testing.T) {
	for suffix, want := range map[string]string{
		"P2,2":    ".... .AB. .CD. ....",
		"T4+1,3":  "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB",
		"T4,3+1":  "HIJKLA LABCDE DEFGHI HIJKLA LABCDE",
		"K4,3*":   "DIJKLA LABCDI HEFGHE DIJKLA LABCDI",
		"K4*+1,3": "LKJILK DABCDA HEFGHE LIJKLI DCBADC", // found by running bgolly
		"C4,3":    "ALKJID LABCDI HEFGHE DIJKLA IDCBAL",
		"S3":      "AADGC AABCG BDEFH CGHII GCFII",
	} {
		topology, width, height, _ := Parse(suffix)
		paving, rows := topology.Pave(width, height, 0, height, 0), make([]string, height+2)
		letters := map[image.Point]byte{}
		paving.Pieces(paving.Whole().Inset(-1), func(p Piece) {
			for i := range p.Area.Dx() * p.Area.Dy() {
				at := p.Area.Min.Add(image.Pt(i%p.Area.Dx(), i/p.Area.Dx()))
				cell := image.Rect(at.X, at.Y, at.X+1, at.Y+1)
				source := p.Source(cell)
				if letters[at] = byte('A' + source.Min.Y*width + source.Min.X); p.Place(source) != cell {
					t.Errorf("%s: %v comes back as %v", suffix, cell, p.Place(source))
				}
			}
		})
		for y := range rows {
			for x := range width + 2 {
				rows[y] += string(max(letters[image.Pt(x-1, y-1)], '.'))
			}
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("%s: got %s, want %s", suffix, got, want)
		}
	}
}

func TestTwistsRespectOnlyRulesWithTheirSymmetry(t *testing.T) {
	anyOf := func(cells rule.Neighbourhood) rule.Rule {
		return rule.FromTable(rule.TableOf(func(n rule.Neighbourhood) bool { return n&cells != 0 }))
	}
	for want, r := range map[string]rule.Rule{
		"T4+1,4 K4*,4 K4,4* C4,4 S4": rule.Life,
		"T4+1,4 K4*,4 K4,4* C4,4":    anyOf(rule.North | rule.South),
		"T4+1,4 K4*,4":               anyOf(rule.North),
		"T4+1,4 K4,4*":               anyOf(rule.East),
		"T4+1,4":                     anyOf(rule.NorthWest | rule.SouthEast),
	} {
		var got []string
		for suffix := range strings.FieldsSeq("T4+1,4 K4*,4 K4,4* C4,4 S4") {
			if topology, _, _, _ := Parse(suffix); topology.Respects(r) {
				got = append(got, suffix)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
