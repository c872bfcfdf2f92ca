package search

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/engine/hashlife"
	"github.com/lifebatch/lifebatch/internal/engine/identify"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/reference/tiletest"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
	"github.com/lifebatch/lifebatch/internal/store/vfs/vfstest"
)

const csvPath = "objects.csv"

// jobOf saves at every meeting, and needs several.
func jobOf(t testing.TB, symmetry, ruleName string, soups int64) Job {
	t.Helper()
	return Job{
		Plan:    Plan{"benchseed", soups, tiletest.Must(apgcode.ParseSymmetry(symmetry)), tiletest.Must(rule.Parse(ruleName))},
		Workers: 2, Comm: comm.Solo{}, FS: vfstest.New(), Path: csvPath,
		pace: pace{meet: time.Millisecond, stock: 8},
	}
}

// finish returns the summary, the CSV and the record.
func finish(t *testing.T, job Job) (summary *Summary, files [2]string) {
	t.Helper()
	summary, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return summary, filesOf(job)
}

func filesOf(job Job) [2]string {
	files := job.FS.(*vfstest.FS).Files()
	return [2]string{files[csvPath], files[sweepdir.Search.Record(csvPath)]}
}

func countsOf(s *Summary) map[string]int64 {
	counts := map[string]int64{}
	for _, row := range s.Objects {
		counts[row.Code] = row.Count
	}
	return counts
}

func TestThePublishedFirstSoup(t *testing.T) {
	_, files := finish(t, jobOf(t, "C1", "Life", 1))
	const want = `apgcode,name,count,share,sample
xp2_7,blinker,30,0.375,benchseed0
xs4_33,block,19,0.2375,benchseed0
xs6_696,beehive,14,0.175,benchseed0
xq4_153,glider,8,0.1,benchseed0
xs5_253,boat,4,0.05,benchseed0
xs7_2596,loaf,4,0.05,benchseed0
xs6_356,ship,1,0.0125,benchseed0
`
	if files[0] != want {
		t.Errorf("the CSV is:\n%s", files[0])
	}
}

func TestASearchAddsUpWhatIdentifySays(t *testing.T) {
	for _, c := range [][2]string{{"C1", "Life"}, {"D4_+2", "Life"}, {"C2_4", "DayAndNight"}, {"C1", "tlife"}, {"C1", "B3/S"}} {
		job := jobOf(t, c[0], c[1], 14)
		counts, samples := map[string]int64{}, map[string]string{}
		var lives []Life
		for soup := range job.Soups {
			name, builder := fmt.Sprint(job.Root, soup), plane.NewBuilder(0)
			for _, cell := range job.Symmetry.Soup(nil, []byte(name)) {
				builder.Set(cell.X, cell.Y, true)
			}
			start := tiletest.Must(builder.Plane())
			start.Rule = job.Rule
			fate := tiletest.Must(identify.Identify(t.Context(), start, identify.Options{}))
			for _, row := range fate.Objects {
				if counts[row.Code] += row.Count; samples[row.Code] == "" {
					samples[row.Code] = name
				}
			}
			lives = append(lives, Life{name, *fate.SettledAt})
		}
		slices.SortStableFunc(lives, func(a, b Life) int { return int(b.SettledAt - a.SettledAt) })

		summary, _ := finish(t, job)
		if !maps.Equal(countsOf(summary), counts) || !slices.Equal(summary.Longest, lives[:mostLongest]) {
			t.Errorf("%v: got %v, want %v and %v", c, summary, counts, lives)
		}
		for _, row := range summary.Objects {
			if row.Sample != samples[row.Code] {
				t.Errorf("%v: %v was first in %s", c, row, samples[row.Code])
			}
		}
	}
}

func TestSoupsThatNeverSettleAreRecorded(t *testing.T) {
	summary, _ := finish(t, jobOf(t, "C1", "Seeds", 2))
	if !maps.Equal(countsOf(summary), map[string]int64{explosive: 2}) || len(summary.Longest) > 0 {
		t.Errorf("Seeds gave %v", summary)
	}
	// The last of these soups makes a switch engine.
	job := jobOf(t, "C1", "Life", 9)
	job.Root = "benchseed19476"
	summary, _ = finish(t, job)
	if i := slices.IndexFunc(summary.Objects, func(r Row) bool { return r.Code == "yl384" }); i < 0 || summary.Objects[i].Sample != "benchseed194768" {
		t.Errorf("no switch engine in %v", summary)
	}
}

func TestASoupThatRunsOutOfMemoryIsLeftForLater(t *testing.T) {
	job := jobOf(t, "C1", "B37/S23", 6) // of which the last explodes slowly
	job.Workers, job.memory = 1, hashlife.LeastMemory
	summary, err := Run(t.Context(), job)
	if !errors.Is(err, plane.ErrMemory) || errors.Is(err, exit.ErrStopped) || !strings.Contains(err.Error(), "benchseed5,") ||
		summary.Done != 5 || countsOf(summary)[explosive] > 0 {
		t.Fatalf("error %v, and %v", err, summary)
	}
	want := countsOf(summary)
	want[explosive], job.memory = 1, 0
	if summary, _ = finish(t, job); !maps.Equal(countsOf(summary), want) {
		t.Errorf("with more memory came %v, not %v", summary, want)
	}
}

func TestARuleThatExplodesIsWarnedOfOnce(t *testing.T) {
	for ruleName, want := range map[string]int{"Seeds": 1, "Life": 0} {
		job, warnings := jobOf(t, "C1", ruleName, 30), 0
		job.Note = func(string, ...any) { warnings++ }
		if finish(t, job); warnings != want {
			t.Errorf("%s gave %d warnings", ruleName, warnings)
		}
	}
}

func TestTheFilesDependOnlyOnThePlan(t *testing.T) {
	fresh := func() Job { return jobOf(t, "C1", "Life", 300) }
	_, want := finish(t, fresh())
	check := func(how string, job Job) {
		t.Helper()
		if got := filesOf(job); got != want {
			t.Errorf("%s gave %q, not %q", how, got, want)
		}
	}
	for i, name := range kernel.Names() {
		job := fresh()
		job.Kernel, job.Workers = name, 1+2*i
		finish(t, job)
		check(name, job)
	}

	job := fresh()
	commtest.Run(3, func(ranks comm.Comm) {
		own := job
		own.Comm, own.Workers = ranks, 1+ranks.Rank()
		if _, err := Run(t.Context(), own); err != nil {
			t.Error(err)
		}
	})
	check("three ranks", job)

	job = fresh()
	for _, job.Soups = range []int64{7, 100, 300, 300} {
		finish(t, job)
	}
	check("raising the soups", job)

	job = fresh()
	for stops, last := 0, int64(0); last < job.Soups; stops++ {
		ctx, stop := context.WithCancel(t.Context())
		commtest.Run(1+stops%2, func(ranks comm.Comm) {
			own := job
			own.Comm, own.Progress = ranks, func(done int64) {
				if done < last {
					t.Errorf("%d soups were done, and now %d", last, done)
				} else if done > last+20 {
					stop()
				}
			}
			summary, err := Run(ctx, own)
			if ranks.Rank() == 0 {
				if last = summary.Done; errors.Is(err, exit.ErrStopped) != (last < job.Soups) {
					t.Errorf("%d done, with error %v", last, err)
				}
			}
		})
		stop()
	}
	check("stops", job)
}

func TestAnyRootStaysOneField(t *testing.T) {
	job := jobOf(t, "C1", "Life", 1)
	job.Root = `a,"b" <é> `
	summary, files := finish(t, job)
	rows := tiletest.Must(csv.NewReader(strings.NewReader(files[0])).ReadAll())
	if again, _ := finish(t, job); rows[1][4] != job.Root+"0" || !reflect.DeepEqual(again, summary) {
		t.Errorf("the CSV is %q, and then came %v", rows, again)
	}
	var text bytes.Buffer
	if summary.WriteCSV(&text); text.String() != files[0] {
		t.Errorf("the summary writes %q", &text)
	}
}

func TestRootsThatWouldNotStayTextAreRefused(t *testing.T) {
	for _, root := range []string{"=1+1", " =1", "+a", "-a", "@a", "a\nb", "\ta", "\x1b[2J", "\u009b2J", "\xff", strings.Repeat("a", longestRoot+1)} {
		job := jobOf(t, "C1", "Life", 1)
		job.Root = root
		refuses(t, job, job.FS.(*vfstest.FS), "--root must")
	}
}

func TestDealingSharesOutTheMissingSoups(t *testing.T) {
	missing := spans{{2, 5}, {9, 10}}.missing(14)
	hands := missing.deal([]uint64{100, 0, 3})
	if want := []spans{{{0, 2}, {5, 7}}, nil, {{7, 9}, {10, 11}}}; !reflect.DeepEqual(hands, want) || !slices.Equal(missing, spans{{11, 14}}) {
		t.Errorf("dealt %v, and left %v", hands, missing)
	}
}
