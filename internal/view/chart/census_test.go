package chart

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func words(t *testing.T, c *Chart) []string {
	return slices.DeleteFunc(svgTexts(t, c), func(text string) bool { return text == "\n" })
}

func TestCensus(t *testing.T) {
	c := mustRead(t, "apgcode,name,count,share,sample\nxp2_7,blinker,900,0.3,s1\nxs4_33,block,1000,0.3,<s0>\nyl384_1_59,,1,0,s7\nxp2_7,blinker,900,0.3,s9\n", Options{})
	want := []string{
		"Census of 2,801 objects", "blinker", "xp2_7", "1,800   first in s1", "block", "xs4_33", "1,000   first in <s0>", "yl384_1_59", "1   first in s7",
	}
	if got := words(t, c); !slices.Equal(got, want) || len(c.Notes) != 1 {
		t.Errorf("the texts are %q, and the notes %q", got, c.Notes)
	}
	var svg bytes.Buffer
	if err := c.Write(&svg, SVG); err != nil {
		t.Fatal(err)
	}
	// The page, three bars, and the cells of a blinker and a block.
	if got := strings.Count(svg.String(), "Z"); got != 1+3+3+4 {
		t.Errorf("there are %d rectangles", got)
	}
}

func TestALongCensusShowsTheCommonest(t *testing.T) {
	rows := csvOf("apgcode,count", 100, func(i int) string { return fmt.Sprintf("ov_s%d,%d", i, i) })
	c := mustRead(t, strings.Join(rows, "\n"), Options{LogX: true})
	if texts := words(t, c); len(c.bars.list) != mostBars || texts[1] != "ov_s99" || !strings.HasSuffix(texts[0], "24 of 100 kinds") || !slices.Contains(texts, logNote) {
		t.Errorf("the texts are %q", texts)
	}
}

func TestClustersWithNoApgcodeAreInTheTitle(t *testing.T) {
	c := mustRead(t, "apgcode,count\nxs4_33,2\nunsettled,1000\nedge_dependent,1\n", Options{})
	if got, want := words(t, c), []string{"Census of 2 objects; clusters with no apgcode: 1,001", "xs4_33", "2"}; !slices.Equal(got, want) {
		t.Errorf("the texts are %q", got)
	}
}

func TestATotalIsNoObject(t *testing.T) {
	if _, err := Read(strings.NewReader("apgcode,count\nxs4_33,2\nTotal,2\n"), Options{}); err == nil || !strings.Contains(err.Error(), `line 3: "Total"`) {
		t.Error(err)
	}
}
