package chart

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/lifebatch/lifebatch/internal/base/exit"
)

func shortenRuns(t *testing.T, length int) {
	usual := runLength
	t.Cleanup(func() { runLength = usual })
	runLength = length
}

func TestSorterHoldsOneRun(t *testing.T) {
	shortenRuns(t, 100)
	random := rand.New(rand.NewPCG(1, 1))
	var s sorter
	for _, count := range []int{0, 99, 100, 101, 2345} {
		var want []record
		for range count {
			r := record{random.Uint64N(5), 6: random.Uint64()}
			want = append(want, r)
			if s.add(r); len(s.pending) >= runLength {
				t.Fatalf("it holds %d records", len(s.pending))
			}
		}
		slices.SortFunc(want, compareRecords)
		if got := slices.Collect(s.sorted()); s.close() != nil || !slices.Equal(got, want) {
			t.Errorf("%d records came back otherwise", count)
		}
	}
}

func csvOf(header string, rows int, row func(i int) string) []string {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	return lines
}

func TestOrderAndSpillingChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, lines := range [][]string{
		csvOf("generation,population", 9000, func(i int) string { return fmt.Sprint(i, ",", random.IntN(50)) }),
		csvOf("width,height,soup,seed,population,settled_at", 900, func(i int) string {
			return fmt.Sprintf("8,8,0.%d,%d,%d,%d", 1+i%3, i, random.IntN(64), random.IntN(1e6))
		}),
	} {
		options := Options{LogX: true, LogY: true}
		shortenRuns(t, 1e4)
		want := mustRead(t, strings.Join(lines, "\n"), options)
		random.Shuffle(len(lines)-1, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
		shortenRuns(t, 70)
		if got := mustRead(t, strings.Join(lines, "\n"), options); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the chart differs", lines[0])
		}
	}
}

func TestNoFolderToSortIn(t *testing.T) {
	shortenRuns(t, 2)
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	for _, text := range []string{statsCSV, sweepCSV} {
		if _, err := Read(strings.NewReader(text), Options{}); !strings.Contains(fmt.Sprint(err), "set TMPDIR") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWhatWouldFillMemoryIsRefused(t *testing.T) {
	for words, lines := range map[string][]string{
		"groups of soups":     csvOf("width,height,soup,population", mostGroups+1, func(i int) string { return fmt.Sprint(i+1, ",1,0.5,0") }),
		"rows of a benchmark": csvOf("workers,speedup", mostMarkers+1, func(i int) string { return fmt.Sprint(i+1, ",1") }),
		"quotation mark":      csvOf("generation,population,note\n0,0,\"", longestRow/1000+10, func(int) string { return strings.Repeat("x", 1000) }),
		"that is not closed":  {"generation,population,note\n0,0,\"" + strings.Repeat("\n", 2*longestRow)},
	} {
		if _, err := Read(strings.NewReader(strings.Join(lines, "\n")), Options{}); !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %.200v, want %q", err, words)
		}
	}
}

func TestCrowdedSweepHasFewerMarkers(t *testing.T) {
	lines := csvOf("width,height,soup,population", mostMarkers+1, func(i int) string { return fmt.Sprint(i+1, ",1,0.5,0") })
	c := mustRead(t, strings.Join(lines, "\n"), Options{})
	if p := c.panels[0]; len(p.lines[0].points) != mostMarkers+1 || p.markerStride() != 2 || !strings.Contains(fmt.Sprint(c.Notes), "one in 2") {
		t.Errorf("%d points, a marker at one in %d, and the notes %q", len(p.lines[0].points), p.markerStride(), c.Notes)
	}
}

// A strokeLog is a canvas that keeps what it is asked to stroke.
type strokeLog struct {
	vg.CanvasWriterTo
	paths []vg.Path
}

func (l *strokeLog) Stroke(path vg.Path) { l.paths = append(l.paths, slices.Clone(path)) }

func TestLongLinesAreStrokedInPieces(t *testing.T) {
	const points = 1000
	path := vg.Path{{Type: vg.MoveComp}}
	for x := 1; x < points; x++ {
		path.Line(vg.Point{X: vg.Length(x)})
	}
	var log strokeLog
	piecewiseCanvas{&log}.Stroke(path)
	corners := map[vg.Point]bool{}
	for _, piece := range log.paths {
		if len(piece) > longestStroke || piece[0].Type != vg.MoveComp {
			t.Fatalf("it stroked %v", piece)
		}
		for _, corner := range piece[1 : len(piece)-1] {
			corners[corner.Pos] = true
		}
	}
	if len(corners) != points-2 {
		t.Errorf("%d corners were drawn, of %d", len(corners), points-2)
	}
}

func TestJoinedSweeps(t *testing.T) {
	for _, row := range []string{"16,16,0.07,2,2000,65,0.25,,", "16,16,7%,2.00,3000,64,0.25,,", "16,16,0.07,2,2000,64,0.25,2000,1"} {
		_, err := Read(strings.NewReader(sweepCSV+row), Options{})
		if !errors.Is(err, exit.ErrInput) || !strings.Contains(err.Error(), "size 16x16, density 0.07 and seed 2 has two results") {
			t.Errorf("%s: got %v", row, err)
		}
	}

	once, twice := mustRead(t, sweepCSV, Options{}), mustRead(t, sweepCSV+sweepCSV, Options{})
	if !reflect.DeepEqual(twice.panels, once.panels) || !slices.Equal(twice.Notes, []string{"each soup counts once; repeated rows left out: 4"}) {
		t.Errorf("got %+v, want %+v", twice, once)
	}

	// Seeds that differ beyond a float's precision, or that a spreadsheet has rounded.
	for _, seeds := range [][2]string{{"18446744073709551614", "18446744073709551615"}, {"1.84467E+19", "1.84467E+19"}, {"18446744073709500000", "18446744073709500000"}, {"", ""}} {
		c := mustRead(t, "width,height,soup,seed,population\n8,8,0.5,"+seeds[0]+",16\n8,8,0.5,"+seeds[1]+",48\n", Options{})
		checkLines(t, c.panels[0], line{name: "8×8", points: []point{{x: 0.5, y: 0.5, below: 0.25, above: 0.25}}})
	}
}
