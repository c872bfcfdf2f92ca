package edge

import (
	"errors"
	"strings"
	"testing"
	"unicode"
)

func TestSuffixesArePrintedAsGollyDoes(t *testing.T) {
	for text, want := range map[string]string{
		":T30,20": "T30,20", "t30": "T30,30", "T30,": "T30,30", "p30,20": "P30,20",
		"T30+5,20": "T30+5,20", "T30,20-2": "T30,20-2", "T30-65,20": "T30-5,20", "T30+30,20+1": "T30,20+1", "T30+5": "T30+5,30",
		"K30*,20": "K30*,20", "K30,20": "K30,20*", "K30*-7,20": "K30*+1,20", "K31*+1,20": "K31*,20", "K3,4*+2": "K3,4*+1",
		"C30,20": "C30,20", "c1": "C1,1", "S30": "S30", "S30,30": "S30",
		"T0,0": "T0,0", "P0,0": "T0,0", ":": "T0,0", "T": "T0,0",
	} {
		topology, width, height, err := Parse(text)
		if got := topology.Suffix(width, height); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestErrorsPointAtTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"X30,20": `"X" is no kind`, "T30,0": "tube", "P0,20": "tube", "K0,0": "at least 1", "S30,20": `",20"`,
		"T30*,20": `"30*"`, "K30*,20*": ":C30,20", "T30+1,20+2": `"20+2"`, "P30+1,20": `"+1"`, "K30+1,20*": `"+1"`,
		"T0+1,0": `"+1"`, "T30x20": `"x20"`, "T30,20,10": `",10"`, "T99999999999999999999,1": "greatest side",
	} {
		if _, _, _, err := Parse(text); !errors.Is(err, ErrTopology) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", text, err, want)
		}
	}
}

func TestEdgesMustSuitTheGrid(t *testing.T) {
	for _, c := range []struct {
		suffix               string
		width, height, ranks int
		want                 string
	}{
		{"S4", 5, 4, 1, "square"}, {"K4*+1,4", 5, 4, 1, "even width"}, {"T9,9-4", 9, 4, 1, "height"},
		{"C4,4", 4, 4, 2, "MPI cannot share a cross-surface"}, {"P4,4", 9, 7, 3, ""}, {"K4,4*+1", 5, 6, 1, ""},
	} {
		topology, _, _, _ := Parse(c.suffix)
		err := topology.Check(c.width, c.height, c.ranks)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{":T30+5,20", "k3,4*+1", "S7", "P0,0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		topology, width, height, err := Parse(text)
		if err != nil && strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("the error %q is not safe for a terminal", err)
		}
		if err != nil || width == 0 {
			return
		}
		again, w, h, err := Parse(topology.Suffix(width, height))
		if err != nil || again != topology || w != width || h != height || topology.Check(width, height, 1) != nil {
			t.Errorf("%q is printed as %s, which reads differently: %v", text, topology.Suffix(width, height), err)
		}
	})
}
