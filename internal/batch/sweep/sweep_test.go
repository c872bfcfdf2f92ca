package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/commtest"
	"github.com/lifebatch/lifebatch/internal/reference/naive"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
	"github.com/lifebatch/lifebatch/worker"
)

func smallJob(t testing.TB) Job {
	return Job{
		Plan: Plan{
			Sizes:     []units.Size{{Width: 12, Height: 12}, {Width: 65, Height: 5}},
			Densities: []float64{0.5, 0.25},
			Seeds:     []SeedRange{{7, 10}, {1, 2}},
			Rule:      tile.Life(), To: 60, UntilStable: true,
		},
		Engine: worker.Options{Workers: 3},
		Comm:   comm.Solo{},
		FS:     vfs.OS{},
		Path:   filepath.Join(t.TempDir(), "soups.csv"),
		pace:   pace{meet: 200 * time.Microsecond, save: time.Hour, lead: 5},
	}
}

// naiveCSV is the right file, from a stepper that remembers every generation.
func naiveCSV(t *testing.T, plan Plan) string {
	t.Helper()
	text := "width,height,soup,seed,generation,population,density,settled_at,period\n"
	for _, size := range plan.Sizes {
		for _, density := range plan.Densities {
			for _, seeds := range plan.Seeds {
				for seed := seeds.First; seed <= seeds.Last; seed++ {
					text += naiveRow(t, plan, size, density, seed)
				}
			}
		}
	}
	return text
}

func naiveRow(t *testing.T, plan Plan, size units.Size, density float64, seed uint64) string {
	torus, err := tile.New(size.Width, size.Height)
	if err := errors.Join(err, torus.FillSoup(density, seed)); err != nil {
		t.Fatal(err)
	}
	torus.SetRule(plan.Rule)
	row := func(generation int64, cycle string) string {
		final := strconv.FormatFloat(float64(torus.Population())/float64(size.Width*size.Height), 'f', -1, 64)
		return fmt.Sprintf("%d,%d,%v,%d,%d,%d,%s,%s\n", size.Width, size.Height, density, seed, generation, torus.Population(), final, cycle)
	}
	seen := map[string]int64{}
	for board := naive.From(torus); ; board.Step(1) {
		board.CopyTo(torus)
		if first, ok := seen[torus.Digest()]; ok && plan.UntilStable {
			return row(first, fmt.Sprintf("%d,%d", first, torus.Generation()-first))
		}
		if seen[torus.Digest()] = torus.Generation(); torus.Generation() == plan.To {
			return row(plan.To, ",")
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// finish runs a job to its end, and returns how many soups it found done.
func finish(t *testing.T, job Job) (summary *Summary, found int64) {
	t.Helper()
	var all []Progress
	job.Progress = func(p Progress) { all = append(all, p) }
	summary, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	if last := all[len(all)-1]; last.Done != last.Total || last.Share != 1 {
		t.Errorf("the last progress is %+v", last)
	}
	return summary, all[0].Done
}

// onRanks runs a job on each rank, after adjust has seen it.
func onRanks(ctx context.Context, ranks int, job Job, adjust func(*Job, context.CancelFunc)) []error {
	errs := make([]error, ranks)
	commtest.Run(ranks, func(r comm.Comm) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		job := job
		if job.Comm = r; adjust != nil {
			adjust(&job, cancel)
		}
		_, errs[r.Rank()] = Run(ctx, job)
	})
	return errs
}

func TestRowsEqualSoupsRunAlone(t *testing.T) {
	highLife, _ := tile.ParseRule("HighLife")
	for name, change := range map[string]func(*Plan){
		"limited":  func(*Plan) {},
		"no limit": func(p *Plan) { p.To, p.Sizes = NoLimit, p.Sizes[:1] },
		"fixed":    func(p *Plan) { p.UntilStable, p.Rule = false, highLife },
		"no steps": func(p *Plan) { p.To, p.Densities = 0, []float64{0, 1, 0.3} },
		"one soup": func(p *Plan) { p.Sizes, p.Densities, p.Seeds = p.Sizes[:1], p.Densities[:1], []SeedRange{{3, 3}} },
	} {
		plan := smallJob(t).Plan
		change(&plan)
		want := naiveCSV(t, plan)
		for _, shape := range []struct{ ranks, workers int }{{1, 1}, {1, 4}, {1, 128}, {2, 1}, {5, 3}} {
			job := smallJob(t)
			job.Plan, job.Engine.Workers, job.Engine.Dense = plan, shape.workers, shape.workers == 4
			if err := errors.Join(onRanks(t.Context(), shape.ranks, job, nil)...); err != nil {
				t.Fatal(err)
			}
			if got := read(t, job.Path); got != want {
				t.Errorf("%s on %+v:\n%s\nwant:\n%s", name, shape, got, want)
			}
		}
	}
}

func TestSoupsRunTogetherEqualSoupsRunAlone(t *testing.T) {
	highLife, _ := tile.ParseRule("HighLife")
	for name, change := range map[string]func(*Plan){
		"no limit": func(p *Plan) { p.To = NoLimit },
		"limited":  func(p *Plan) { p.To = 90 },
		"fixed":    func(p *Plan) { p.UntilStable, p.To, p.Rule = false, 21, highLife },
	} {
		plan := smallJob(t).Plan
		plan.Sizes, plan.Seeds = []units.Size{{Width: 8, Height: 8}, {Width: 9, Height: 7}}, []SeedRange{{1, 450}}
		change(&plan)
		want := naiveCSV(t, plan)
		for _, shape := range []struct {
			ranks, workers int
			lead           int64
		}{{1, 1, 1 << 17}, {1, 3, 200}, {2, 1, 1 << 17}} {
			job := smallJob(t)
			job.Plan, job.Engine.Workers, job.pace.lead = plan, shape.workers, shape.lead
			if err := errors.Join(onRanks(t.Context(), shape.ranks, job, nil)...); err != nil {
				t.Fatal(err)
			}
			if read(t, job.Path) != want {
				t.Errorf("%s on %+v: wrong rows", name, shape)
			}
		}
	}
}

func TestUnsettledSoupsAreKept(t *testing.T) {
	job := smallJob(t)
	var out bytes.Buffer
	job.Stream = &out
	summary, _ := finish(t, job)
	unsettled := int64(strings.Count(out.String(), ",,\n"))
	if out.String() != naiveCSV(t, job.Plan) || unsettled == 0 || unsettled == 24 {
		t.Errorf("want some settled and some not:\n%s", &out)
	}
	for _, g := range summary.Groups {
		unsettled -= g.Soups() - g.SettledAt.Count
	}
	if len(summary.Groups) != 4 || unsettled != 0 {
		t.Errorf("the summary has %d groups, and misses %d unsettled soups", len(summary.Groups), unsettled)
	}
}

func TestSoupsFinishedOutOfOrderAreNotRunAgain(t *testing.T) {
	job := smallJob(t)
	o, err := newOrder(job.Plan)
	book := &ledger{order: o}
	if err := errors.Join(err, book.open(job)); err != nil {
		t.Fatal(err)
	}
	// No soup ends like this, so these rows can only come from the record.
	planted := Outcome{Generation: 999, Population: 36, Period: 77}
	err = book.enter([][]byte{encodeResults([]result{{5, planted}, {0, planted}}), encodeResults([]result{{2, planted}})})
	if err := errors.Join(err, book.close()); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(onRanks(t.Context(), 2, job, nil)...); err != nil {
		t.Fatal(err)
	}
	want := strings.SplitAfter(naiveCSV(t, job.Plan), "\n")
	for line, seed := range map[int]int{1: 7, 3: 9, 6: 2} {
		want[line] = fmt.Sprintf("12,12,0.5,%d,999,36,0.25,999,77\n", seed)
	}
	if got := read(t, job.Path); got != strings.Join(want, "") {
		t.Errorf("got:\n%s", got)
	}
}

func TestStoppingAnyRankStopsAll(t *testing.T) {
	for _, stopper := range []int{0, 2} {
		job := smallJob(t)
		job.Seeds = []SeedRange{{1, 1 << 55}}
		begun := make(chan struct{})
		job.Progress = func(p Progress) {
			if p.Done >= 20 && begun != nil {
				close(begun)
				begun = nil
			}
		}
		signal := begun
		errs := onRanks(t.Context(), 3, job, func(job *Job, cancel context.CancelFunc) {
			if job.Comm.Rank() == stopper {
				go func() { <-signal; cancel() }()
			}
		})
		for rank, err := range errs {
			if !errors.Is(err, exit.ErrStopped) || !strings.Contains(err.Error(), "context canceled") {
				t.Errorf("rank %d: got %v", rank, err)
			}
		}
		got := read(t, job.Path)
		job.Sizes, job.Densities, job.Seeds = job.Sizes[:1], job.Densities[:1], []SeedRange{{1, uint64(strings.Count(got, "\n") - 1)}}
		if got != naiveCSV(t, job.Plan) {
			t.Errorf("got:\n%s", got)
		}
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestAnErrorOnOneRankEndsAll(t *testing.T) {
	for message, spoil := range map[string]func(*Job){
		errFull.Error(): func(job *Job) { job.Stream = &fullDisk{room: 300} },
		"abacus": func(job *Job) {
			if job.Comm.Rank() == 1 {
				job.Engine.Kernel = "abacus"
			}
		},
	} {
		job := smallJob(t)
		job.Seeds = []SeedRange{{1, 1 << 55}}
		for rank, err := range onRanks(t.Context(), 3, job, func(job *Job, _ context.CancelFunc) { spoil(job) }) {
			if err == nil || !strings.Contains(err.Error(), message) || errors.Is(err, exit.ErrStopped) {
				t.Errorf("rank %d: got %v, want %s", rank, err, message)
			}
		}
	}
}

// BenchmarkSoups sweeps 50% soups to stability, on every CPU that -cpu allows.
// On 4x4 there is next to nothing but the sweep's own cost.
func BenchmarkSoups(b *testing.B) {
	for _, side := range []int{4, 16, 64, 128, 256, 512} {
		b.Run(fmt.Sprint("side=", side), func(b *testing.B) {
			job := smallJob(b)
			job.Plan = Plan{Sizes: []units.Size{square(side)}, Densities: []float64{0.5}, Seeds: []SeedRange{{1, uint64(b.N)}}, Rule: tile.Life(), To: NoLimit, UntilStable: true}
			job.Engine, job.pace = worker.Options{}, usualPace
			b.ReportAllocs()
			if _, err := Run(b.Context(), job); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "soups/s")
		})
	}
}
