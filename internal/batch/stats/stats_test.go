package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

func TestSchedules(t *testing.T) {
	for text, want := range map[string][]int64{
		"1e3":   {1000, 2000, 3000},
		"log:3": {1, 2, 5, 10, 22, 46, 100, 215, 464, 1000, 2154, 4642, 10000, 21540},
		"LOG":   {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 16},
	} {
		spacing, err := ParseSpacing(text)
		var got []int64
		for g := int64(0); len(got) < len(want); got = append(got, g) {
			g = spacing.Schedule().Next(g)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
		if last := spacing.Schedule().Next(math.MaxInt64 - 5); last >= 0 || !slices.IsSorted(spacing.Schedule().listed) {
			t.Errorf("%s overflows, to %d", text, last)
		}
	}
	for _, text := range []string{"", "0", "log3", "log:", "log:0", "log:1000"} {
		if _, err := ParseSpacing(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

const header = "generation,population,density\n"

// at30 is a leg that begins at generation 30 of a run with a row every 10.
var at30 = Run{Cells: 8, Schedule: Spacing{Every: 10}.Schedule(), First: Row{Generation: 0, Population: plane.CountOf(4)}, Now: Row{Generation: 30, Population: plane.CountOf(1)}, Own: &Span{Through: 45}}

func TestGoingOnWithWhatTheFileHolds(t *testing.T) {
	const rows, now = header + "0,4,0.5\n10,2,0.25\n20,2,0.25\n", "30,1,0.125\n"
	resaved := "\uFEFF" + strings.ReplaceAll(rows, "\n", "\r\n")
	for _, c := range []struct {
		name, before, after string
		incomplete          bool
		refusal             string
	}{
		{name: "rows past the snapshot", before: rows + now + "40,1,0.125\n45,1,0.125\n", after: rows + now},
		{name: "a torn row", before: rows + "3", after: rows + now},
		{name: "zeros from a crash", before: rows + strings.Repeat("\x00", 1e5) + "\n", after: rows + now},
		{name: "saved by a spreadsheet", before: resaved, after: resaved + now},
		{name: "an empty file", after: header + now, incomplete: true},
		{name: "missing rows", before: header + "0,4,0.5\n", after: header + "0,4,0.5\n" + now, incomplete: true},
		{name: "another run's", before: header + "0,5,0.625\n", refusal: "not hold this run's"},
		{name: "another rule's", before: rows + "30,2,0.25\n", refusal: "not hold this run's"},
		{name: "a copy's rows", before: rows + now + "40,1,0.125\n50,1,0.125\n6", after: rows + now + "40,1,0.125\n50,1,0.125\n"},
		{name: "another kind of file", before: "my thesis", refusal: "not hold this run's"},
		{name: "an edited row", before: strings.Replace(rows, "10,", "ten,", 1), refusal: "line 3"},
		{name: "rows out of order", before: strings.Replace(rows, "10,", "29,", 1), refusal: "line 4"},
	} {
		fsys := vfstest.New()
		fsys.Put("s.csv", c.before)
		incomplete := false
		w, err := Open(fsys, "s.csv", at30, func(format string, _ ...any) { incomplete = strings.Contains(format, "lacks some rows") })
		if c.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), c.refusal) || fsys.Files()["s.csv"] != c.before {
				t.Errorf("%s: got %v, and %q", c.name, err, fsys.Files())
			}
			continue
		}
		if err == nil {
			err = w.End(at30.Now)
		}
		if got := fsys.Files()["s.csv"]; err != nil || got != c.after || incomplete != c.incomplete {
			t.Errorf("%s: got %q, incomplete %v, %v", c.name, got, incomplete, err)
		}
	}
}

func TestALostRowWithBirthsIsWarnedOf(t *testing.T) {
	fsys, run := vfstest.New(), at30
	run.Columns = "births"
	fsys.Put("s.csv", run.Columns.header()+"0,4,0.5,0\n10,2,0.25,1\n20,2,0.25,1\n30,1,0.1")
	var notes string
	if _, err := Open(fsys, "s.csv", run, func(format string, args ...any) { notes += fmt.Sprintf(format, args...) }); err != nil || !strings.Contains(notes, "lacks the row of generation 30") {
		t.Errorf("got %v, and the notes %q", err, notes)
	}
}

// FuzzOpen checks that any file is either refused and left alone, or only cut and added to.
func FuzzOpen(f *testing.F) {
	f.Add(header+"0,4,0.5\n10,2,0.25\n20,2,0.25\n30,1,0.125\n4", false)
	f.Add("generation,population,density,births\n0,4,0.5,0\n30,1,0.125,1\n50,1,0.125,1\n", true)
	f.Fuzz(func(t *testing.T, before string, hasColumns bool) {
		fsys, run := vfstest.New(), at30
		if hasColumns {
			run.Columns = "births"
		}
		fsys.Put("s.csv", before)
		_, err := Open(fsys, "s.csv", run, func(string, ...any) {})
		after := fsys.Files()["s.csv"]
		if err != nil && (exit.Code(err) != 2 || after != before) {
			t.Fatalf("%v, and the file is now %q", err, after)
		}
		if kept := strings.TrimSuffix(after, "30,1,0.125\n"); err == nil && kept != run.Columns.header() && !(strings.HasPrefix(before, kept) && strings.HasSuffix(kept, "\n")) {
			t.Fatalf("the file is now %q", after)
		}
		fsys = vfstest.New()
		if fsys.Put("s.csv", before); Rescale(fsys, "s.csv", run) != nil || strings.Count(fsys.Files()["s.csv"], "\n") != strings.Count(before, "\n") {
			t.Fatalf("Rescale left %q", fsys.Files())
		}
	})
}

func TestRowsOutlastADiskThatIsFullForAWhile(t *testing.T) {
	var files [2]string
	for i, failure := range []error{nil, syscall.ENOSPC} {
		fsys := vfstest.New()
		w, err := Open(fsys, "s.csv", at30, t.Logf)
		fsys.Before = func(string, string) error { return failure }
		for g := int64(40); g < 2e5 && err == nil; g += 10 {
			err = w.Add(Row{Generation: g, Population: plane.CountOf(g % 7)})
		}
		if fsys.Before = nil; err != nil || w.Sync() != nil {
			t.Fatal(err)
		}
		files[i] = fsys.Files()["s.csv"]
	}
	if files[0] != files[1] {
		t.Error("the files differ")
	}
}
