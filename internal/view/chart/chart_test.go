package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

const (
	statsCSV = "generation,population,density\n0,2048,0.5\n1000,1234,0.301\n2000,1000,0.244\n"

	benchCSV = `workers,seconds,cells_per_second,speedup,min_seconds,max_seconds,workers_used,oversubscribed,series,baseline,width,height,kernel,halo
1,4,2e+09,1,4,4,1,false,1,,512,512,avx2,1
2,2,4e+09,2,1,4,2,false,1,,512,512,avx2,1
1,1,8e+09,1,1,1,1,false,2,,512,512,avx2,32
2,1,8e+09,1,1,1,1,false,2,,512,512,avx2,16
1,8,1e+09,0.5,8,8,1,false,3,naive,512,512,,0
`
	sweepCSV = `width,height,soup,seed,generation,population,density,settled_at,period
8,8,0.07,1,10,16,0.25,10,1
8,8,0.07,2,30,48,0.75,30,2
16,16,0.07,1,1500,64,0.25,1500,1
16,16,0.07,2,2000,64,0.25,,
`
)

func mustRead(t *testing.T, text string, options Options) *Chart {
	t.Helper()
	c, err := Read(strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return c
}

func checkLines(t *testing.T, p panel, want ...line) {
	t.Helper()
	if !reflect.DeepEqual(p.lines, want) {
		t.Errorf("%s:\ngot  %+v\nwant %+v", p.y.label, p.lines, want)
	}
}

func TestPopulation(t *testing.T) {
	checkLines(t, mustRead(t, statsCSV, Options{}).panels[0], line{points: []point{{y: 2048}, {x: 1000, y: 1234}, {x: 2000, y: 1000}}})

	c := mustRead(t, statsCSV, Options{LogX: true})
	checkLines(t, c.panels[0], line{points: []point{{x: 1000, y: 1234}, {x: 2000, y: 1000}}})
	if len(c.Notes) != 1 {
		t.Errorf("generation 0 was left out with the notes %q", c.Notes)
	}
}

func TestBirthsAndDeathsGetLines(t *testing.T) {
	checkLines(t, mustRead(t, "generation,population,deaths,births\n2,9,,?\n0,10,0,0\n1,7,5,2\n", Options{}).panels[0],
		line{name: "population", points: []point{{y: 10}, {x: 1, y: 7}, {x: 2, y: 9}}},
		line{name: "births", appearance: 1, points: []point{{}, {x: 1, y: 2}}},
		line{name: "deaths", appearance: 2, points: []point{{}, {x: 1, y: 5}}})
}

func TestSweepsToDifferentLimitsAreWarnedOf(t *testing.T) {
	for row, want := range map[string]string{
		"16,16,0.07,3,3000,64,0.25,,":      "unsettled at generation 2000 and another reached 3000",
		"16,16,0.07,3,0,64,0.25,,":         "unsettled at generation 0 and another reached 2000",
		"16,16,0.07,3,2500,64,0.25,2500,2": "unsettled at generation 2000 and another reached 2500",
		"16,16,0.07,3,2000,64,0.25,,":      "",
		"16,16,0.07,3,,64,0.25,,":          "",
		"32,32,0.07,3,9000,64,0.06,,":      "",
	} {
		if notes := strings.Join(mustRead(t, sweepCSV+row, Options{}).Notes, "\n"); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: got the notes %q, want %q", row, notes, want)
		}
	}
}

func TestALongCurveKeepsItsPeaks(t *testing.T) {
	var text strings.Builder
	text.WriteString("generation,population\n")
	odd := map[int]int{12345: 900, 12346: -90}
	for generation := range 50000 {
		fmt.Fprintf(&text, "%d,%d\n", generation, 100+generation%2+odd[generation])
	}
	points := mustRead(t, text.String(), Options{}).panels[0].lines[0].points
	for _, want := range []point{{y: 100}, {x: 12345, y: 1001}, {x: 12346, y: 10}, {x: 49999, y: 101}} {
		if !slices.Contains(points, want) || len(points) > 5000 {
			t.Errorf("%d points, and is %v among them?", len(points), want)
		}
	}
}

func TestSpeedup(t *testing.T) {
	c := mustRead(t, benchCSV, Options{})
	checkLines(t, c.panels[0],
		line{name: "halo 1", points: []point{{x: 1, y: 1}, {x: 2, y: 2, below: 1, above: 2}}},
		line{name: "halo 16 to 32", appearance: 1, points: []point{{x: 1, y: 1}, {x: 2, y: 1, hollow: true}}},
		line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: 2, y: 2}}})
	checkLines(t, c.panels[1],
		line{name: "halo 1", points: []point{{x: 1, y: 2}, {x: 2, y: 4, below: 2, above: 4}}},
		line{name: "halo 16 to 32", appearance: 1, points: []point{{x: 1, y: 8}, {x: 2, y: 8, hollow: true}}},
		line{name: "naive baseline 512×512", appearance: 2, points: []point{{x: 1, y: 1}}})
	if c.title != "Speedup: 512×512, avx2" {
		t.Errorf("the title is %q", c.title)
	}
}

func TestJoinedBenchmarksStayApart(t *testing.T) {
	checkLines(t, mustRead(t, "workers,speedup\n1,1\n2,1.5\nworkers,speedup\n1,1\n2,2\n", Options{}).panels[0],
		line{name: "series 1", points: []point{{x: 1, y: 1}, {x: 2, y: 1.5}}},
		line{name: "series 2", appearance: 1, points: []point{{x: 1, y: 1}, {x: 2, y: 2}}},
		line{name: "ideal", kind: guide, points: []point{{x: 1, y: 1}, {x: 2, y: 2}}})
}

func TestSpacingSplitsNoSeries(t *testing.T) {
	if c := mustRead(t, "workers,speedup,cpu\n1,1,Apple M1\n2,2,Apple\u00a0 M1\n", Options{}); c.title != "Speedup: Apple M1" {
		t.Errorf("the title is %q", c.title)
	}
}

func TestSweep(t *testing.T) {
	const name = "starting density 0.07"
	c := mustRead(t, sweepCSV, Options{})
	checkLines(t, c.panels[0], line{name: name, points: []point{{x: 8, y: 0.5, below: 0.25, above: 0.25}, {x: 16, y: 0.25}}})
	checkLines(t, c.panels[1],
		line{name: name, points: []point{{x: 8, y: 20, below: 10, above: 10}, {x: 16, y: 1500, hollow: true}}},
		line{name: "median", kind: dotted, points: []point{{x: 8, y: 20}}})

	checkLines(t, mustRead(t, sweepCSV, Options{Against: Soup}).panels[0],
		line{name: "8×8", points: []point{{x: 0.07, y: 0.5, below: 0.25, above: 0.25}}},
		line{name: "16×16", appearance: 1, points: []point{{x: 0.07, y: 0.25}}})
}

func TestSpreadsheetsChangeNothing(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(text, ",", "\t"))
			return encoded
		}
	}
	for name, resave := range map[string]func(string) string{
		"CRLF":           replace("\n", "\r\n"),
		"CR":             replace("\n", "\r"),
		"empty rows":     replace("\n", "\n,,\n\n"),
		"comments":       replace("\n", "\n# a, b, c, d\n####\n"),
		"spaces":         replace(",", " , "),
		"more commas":    replace("\n", ",,\n"),
		"upper case":     replace("generation", "Generation", "settled_at", "Settled At", "workers", "WORKERS", "false", "FALSE"),
		"German":         replace(",", ";", ".", ",", "1234", "1.234", "1000", "1.000", "1500", "1.500"),
		"French":         replace(",", ";", ".", ",", "1234", "1\u202f234"),
		"thousands":      replace("1234", `"1,234"`, "1000", `"1,000"`, "1500", `"1,500.00"`),
		"decimals":       replace("2048", "2048.000", "64,", "64.000,", "1000", "1.00E+03"),
		"per cent":       replace("0.07", "7%"),
		"missing values": replace(",,\n", ",NA,NaN\n"),
		"UTF-16":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"bare UTF-16":    utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"title":          func(text string) string { return "\ufeffsep=,\n\"My results, 3\" disk\n\n" + text },
		"code fence":     func(text string) string { return "```csv\n" + text + "```\n" },
		"header second": func(text string) string { // as sort -n leaves it, below generation 0
			lines := strings.SplitAfterN(text, "\n", 3)
			return lines[1] + lines[0] + lines[2]
		},
		"no last end": strings.TrimSpace,
	} {
		for _, text := range []string{statsCSV, benchCSV, sweepCSV} {
			if got, want := mustRead(t, resave(text), Options{}), mustRead(t, text, Options{}); !reflect.DeepEqual(got, want) {
				t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
			}
		}
	}
}

func TestBadTables(t *testing.T) {
	for text, words := range map[string]string{
		"":                                          "no header",
		"0,1\n1,0\n":                                "no header",
		strings.Repeat("x", 1<<20):                  "no header",
		"PK\x03\x04":                                "save the sheet as CSV",
		"generation,population\n\n":                 "no rows",
		"Title\n" + statsCSV + "5\n":                "line 6: population is empty",
		statsCSV + "Total,4282,\n":                  `line 5: generation is "Total"`,
		statsCSV + "3,000,17,0.1\n":                 "line 5: it has 4 cells",
		statsCSV + "#REF!,7,0\n":                    "not a number",
		statsCSV + "3,-1,0\n":                       "not a number",
		statsCSV + "3,Inf,0\n":                      "not a number",
		statsCSV + "3,1.5,0\n":                      "not a whole number",
		statsCSV + "0,7,0\n":                        "generation 0 has two populations",
		statsCSV + strings.Repeat("1", 1<<20):       "longer than",
		"generation;population\n1;2.000\n":          "decimal or for thousands",
		"generation,population,population\n1,2,3\n": "two columns",
		"soup,population\n0.5,1\n":                  "line 1: the column height is missing",
		"workers,speedup\n0,1\n":                    "workers is 0",
		sweepCSV + "8,8,50,3,1,1,1,,\n":             "not a density",
		sweepCSV + "0,8,0.5,3,1,0,0,,\n":            "no torus",
		sweepCSV + "8,8,0.5,3,1,65,1,,\n":           "does not fit",
		sweepCSV + "8,8,0.5,3,1234,16,0.25,12":      "cut short",
	} {
		if _, err := Read(strings.NewReader(text), Options{}); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), words) {
			t.Errorf("%.100q: got %v, want %q", text, err, words)
		}
	}
}

// A CSV that is cut at a line end is still a CSV, so a failed read must not pass for its end.
func TestAFailedReadIsAnError(t *testing.T) {
	for _, text := range []string{statsCSV, benchCSV, sweepCSV} {
		for length := range len(text) + 1 {
			_, err := Read(io.MultiReader(strings.NewReader(text[:length]), iotest.ErrReader(syscall.EIO)), Options{})
			if !errors.Is(err, syscall.EIO) || errors.Is(err, exit.ErrInput) {
				t.Errorf("failing after %q: got %v", text[:length], err)
			}
		}
	}
}

// svgTexts draws a chart, and returns its words if it is well-formed.
func svgTexts(t *testing.T, c *Chart) (texts []string) {
	t.Helper()
	var svg bytes.Buffer
	if err := c.Write(&svg, SVG); err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			for _, attribute := range token.Attr {
				if strings.Contains(attribute.Value, "NaN") || strings.Contains(attribute.Value, "Inf") {
					t.Fatalf("the chart has the attribute %v", attribute)
				}
			}
		}
	}
}

func TestPicturesAreLabelled(t *testing.T) {
	for text, labels := range map[string][]string{
		statsCSV: {"Generation", "Population (live cells)", "1000", "2000"},
		benchCSV: {"Workers", "Speedup over one worker", "Billion cell updates a second", "ideal", "halo 1", "2"},
		sweepCSV: {"Side of the torus (cells)", "Final density", "Settling time (generations)", "median", "16"},
	} {
		for _, log := range []bool{false, true} {
			c := mustRead(t, text, Options{Title: "<b>R&D\x1b</b>", LogX: log, LogY: log})
			texts := svgTexts(t, c)
			for _, label := range append(labels, "<b>R&D </b>") {
				if !slices.Contains(texts, label) {
					t.Errorf("log %v: no %q in %q", log, label, texts)
				}
			}
		}
	}
}

func TestPNG(t *testing.T) {
	var out bytes.Buffer
	err := mustRead(t, statsCSV, Options{}).Write(&out, PNG)
	picture, errDecode := png.Decode(&out)
	if err := errors.Join(err, errDecode); err != nil {
		t.Fatal(err)
	}
	inked := 0
	for size, i := picture.Bounds().Size(), 0; i < size.X*size.Y; i++ {
		if picture.At(i%size.X, i/size.X) == colours[0] {
			inked++
		}
	}
	if inked < 1000 {
		t.Errorf("only %d pixels have the line's colour", inked)
	}
}

// oddTables are short, since the fuzzer's time to minimise an input grows with
// the square of its length.
var oddTables = []string{
	"apgcode,name,count,sample\nxs0_0,,1,\nxp2_1yzyz1zzz1,NA,0,x\nxs4_33,block,1e18,\n",
	"generation;population\n0;1.234\n1,0E+3;7\n",
	"generation,population\n0,0\n",
	"generation,population\n1,1\n9223372036854775807,1\n",
	"generation,population\n1000000000000000000,5\n1000000000000000001,6\n",
	"workers,speedup\n1,1e-320\n",
	"workers,speedup,seconds,min_seconds,max_seconds\n1,1,1,1e-320,1\n",
	"workers,speedup,baseline\n1,1,naive\n",
	"workers,speedup,halo,weak,width,height\n1,1,8,1,4,4\n1,2,9,0,4,4\n",
	"width,height,soup,seed,population,settled_at\n8,8,7%,1,9,5\n8,8,7%,2,0,\n",
	scanCSV,
	decayCSV,
}

func TestOddTablesAreDrawn(t *testing.T) {
	for _, text := range oddTables {
		svgTexts(t, mustRead(t, text, Options{}))
		if c, err := Read(strings.NewReader(text), Options{LogX: true, LogY: true}); err == nil {
			svgTexts(t, c)
		}
	}
}

// FuzzChart checks that every point has a place on its axes. Drawing as well
// would make each try many times slower.
func FuzzChart(f *testing.F) {
	for _, text := range oddTables {
		f.Add(text, "", false, false)
		f.Add(text, "", true, true)
		f.Add(text, "population", false, true)
		f.Add(text, "generation", true, false)
	}
	f.Fuzz(func(t *testing.T, text, histogram string, logX, logY bool) {
		c, err := Read(strings.NewReader(text), Options{Histogram: histogram, LogX: logX, LogY: logY})
		if err != nil {
			if !errors.Is(err, exit.ErrInput) {
				t.Errorf("got %v", err)
			}
			return
		}
		for _, p := range c.panels {
			axes := p.plot()
			for _, l := range p.lines {
				for _, at := range l.points {
					for _, share := range []float64{axes.X.Norm(at.x), axes.Y.Norm(at.y), axes.Y.Norm(at.y + at.above)} {
						if !(share > -0.001 && share < 1.001) {
							t.Fatalf("%+v is off the chart", at)
						}
					}
				}
			}
		}
	})
}
