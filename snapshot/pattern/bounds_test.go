package pattern_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/snapshot/pattern"
)

func gliderUnder(rule string) string { return "x = 3, y = 3, rule = " + rule + "\nbo$2bo$3o!\n" }

func TestWhoseEdgesAreUsed(t *testing.T) {
	const matrix = "0 1 0 0\n0 0 1 0\n1 1 1 0\n"
	klein := gliderUnder("Life:K8*,6")
	for _, c := range []struct {
		file          string
		options       pattern.Options
		want, warning string
	}{
		{klein, pattern.Options{}, "K8*,6", ""},
		{klein, pattern.Options{Edges: "dead"}, "P8,6", ""},
		{klein, pattern.Options{Edges: "wrap"}, "T8,6", ""},
		{klein, pattern.Options{Edges: "S9"}, "S9", ""},
		{klein, pattern.Options{Edges: "T9+2,9", Width: 12, Height: 7}, "T12+2,7", ""},
		{klein, sized(12, 7), "T12,7", "Klein bottle (:K8*,6)"},
		{klein, pattern.Options{Edges: "P0,0"}, "T3,3", ""},
		{gliderUnder("Life:P0,0"), pattern.Options{To: 2}, "T7,7", ""},
		{gliderUnder("Life:T0,0"), sized(5, 4), "T5,4", ""},
		{"[M2]\n#R B2-a/S12:C20,18\n*$\n4 0 0 0 1\n", pattern.Options{}, "C20,18", ""},
		{"#Life 1.05\n#R B2/S34H:P9,9\n#P 0 0\n**\n", pattern.Options{}, "P9,9", ""},
		{"!Rule: tlife:S7\n.O\nOO\n", pattern.Options{}, "S7", ""},
		{matrix, pattern.Options{Edges: "dead"}, "P4,3", ""},
		{matrix, pattern.Options{Edges: "C4,3"}, "C4,3", ""},
	} {
		var warned string
		c.options.Warn = func(err error) { warned += err.Error() }
		torus, info := read(t, c.file, c.options)
		if plain := c.want[0] == 'T' && !strings.Contains(c.want, "+"); torus.Edges() != c.want || plain != (info.Edges == "") || !plain && info.Edges != c.want {
			t.Errorf("%q with %+v: got %s and %q, want %s", c.file, c.options, torus.Edges(), info.Edges, c.want)
		}
		if (warned == "") != (c.warning == "") || !strings.Contains(warned, c.warning) {
			t.Errorf("%q with %+v: the warning is %q", c.file, c.options, warned)
		}
		if again, _ := read(t, write(t, torus, pattern.WriteOptions{Format: pattern.RLE}), pattern.Options{}); again.Edges() != c.want || again.Digest() != torus.Digest() || again.Rule() != torus.Rule() {
			t.Errorf("%s does not survive RLE", c.want)
		}
	}
	refuses(t, gliderUnder("Life"), pattern.Options{Edges: "dead"}, "give a size too")
	refuses(t, gliderUnder("Life"), pattern.Options{Edges: "wrap", To: 9}, "give a size too")
	refuses(t, klein, pattern.Options{Edges: "S9", Width: 9, Height: 8}, "square")
	refuses(t, klein, pattern.Options{Edges: "none"}, "no kind of grid")
	refuses(t, "#CXRLE Pos=2,0\n"+klein, pattern.Options{}, "over an edge of the Klein bottle")
	refuses(t, "[M2]\n#R Life:P6,6\n....*$\n4 0 0 0 1\n", pattern.Options{}, "over an edge")
	refuses(t, matrix, pattern.Options{Edges: "P5,5"}, "whole grid of 4x3")
	refuses(t, matrix, pattern.Options{Edges: "T0,0"}, "not a pattern of the plane")
}

// Its results cannot hold other edges, so dropping them would go unnoticed.
func TestParseRuleRefusesOtherEdges(t *testing.T) {
	if _, _, _, err := pattern.ParseRule("B3/S23:P8,8"); err == nil || !strings.Contains(err.Error(), "Options.Edges") {
		t.Errorf("got %v", err)
	}
}

func TestHistoryAndSuperOfAnyRule(t *testing.T) {
	for file, want := range map[string]string{
		"x = 5, y = 1, rule = B36/S23History\nABCDE!":    "B36/S23 10101",
		"x = 6, y = 1, rule = B2-a/S12Super\nG2pAXMN!":   "B2-a/S12 111010",
		"x = 3, y = 1, rule = LifeSuper:P3,1\np\nA.I!":   "B3/S23 101",
		"[M2]\n#R B2/S34HSuper\n1 25 2 0 0\n2 1 0 0 0\n": "B2/S34H 1",
		"#Rule: HighLifeHistory\nx = 2, y = 1\nAB!":      "B36/S23 10",
	} {
		if torus, _ := read(t, file, pattern.Options{}); torus.Rule().String()+" "+rows(torus) != want {
			t.Errorf("%q: got %v %s", file, torus.Rule(), rows(torus))
		}
	}
	refuses(t, "x = 2, y = 1, rule = B36/S23Super\nAF!", pattern.Options{To: 1}, "give the rule B36/S23")
	refuses(t, "x = 2, y = 1, rule = LifeSuper\nApB!", pattern.Options{}, "past pA")
	refuses(t, "x = 2, y = 1, rule = B9/S23History\nA!", pattern.Options{}, "only 8 neighbours")
}

func TestProseAboutANewFamilyCastsDoubt(t *testing.T) {
	var warnings error
	read(t, "!Found in B3/S2-i34q\n.O\nOO\n", pattern.Options{Warn: func(err error) { warnings = errors.Join(warnings, err) }})
	if warnings == nil || !strings.Contains(warnings.Error(), "mentions B3/S2-i34q") {
		t.Errorf("the warning is %v", warnings)
	}
}
