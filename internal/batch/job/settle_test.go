package job

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
)

const diehard = "6bo$2o$bo3b3o!" // dies at generation 130

func TestStableResultEndsAtTheFirstGenerationThatRecurs(t *testing.T) {
	for _, c := range []struct {
		request           Request
		settledAt, period int64
	}{
		{patternRun(t, diehard, 64, 64), 130, 1},
		{patternRun(t, "bo$2bo$3o!", 7, 5), 0, 140},
		{lateGlider(t), 1, 32},
	} {
		fsys := newDisk()
		got := run(fsys, c.request).mustEnd(t, 0, "")
		if got.Status != Stable || *got.SettledAt != c.settledAt || got.Generation != c.settledAt || got.Period != c.period || got.Bound {
			t.Fatalf("got %+v, want %d and period %d", got.Summary, c.settledAt, c.period)
		}
		rows := strings.Fields(fsys.Files()[statsPath])
		if last := rows[len(rows)-1]; !strings.HasPrefix(last, fmt.Sprintf("%d,%v,", c.settledAt, got.Population)) {
			t.Errorf("the last row is %s", last)
		}
		want := unbroken{got.result(), fsys.Files()}
		want.check(t, "repeated", fsys, run(fsys, c.request).mustEnd(t, 0, "nothing is left to do"))
		want.check(t, "resumed", fsys, run(fsys, Request{Dir: dir}))
	}
}

func TestRunResumedInsideItsCycleLooksBack(t *testing.T) {
	soup := soupRun(1e6)
	soup.UntilStable = new(true)
	for name, c := range map[string]struct {
		request  Request
		to, keep int64
		resume   bool
	}{
		"to an older snapshot": {patternRun(t, diehard, 64, 64), 200, 12, true},
		"to the input":         {patternRun(t, diehard, 64, 64), 200, 2, false},
		"to the soup":          {soup, 1000, 2, true},
	} {
		want, fsys := runUnbroken(t, c.request), newDisk()
		past := c.request
		past.To, past.Keep, past.UntilStable = &c.to, c.keep, nil
		run(fsys, past).mustEnd(t, 0, "")
		if want.result.generation >= c.to {
			t.Fatalf("%s: generation %d is not in the cycle", name, c.to)
		}
		if c.resume {
			c.request.Start = nil
		}
		want.check(t, name, fsys, runRanks(t, context.Background(), 2, fsys, c.request))
	}
}

func TestBoundIsCalledOne(t *testing.T) {
	fsys, request := newDisk(), patternRun(t, diehard, 64, 64)
	past := request
	past.To, past.UntilStable = new(int64(200)), nil
	run(fsys, past).mustEnd(t, 0, "")

	withoutInput := request
	withoutInput.Start = nil
	for range 2 {
		got := run(fsys, withoutInput).mustEnd(t, 0, "only an upper bound")
		if good := goodSnapshots(fsys); !got.Bound || *got.SettledAt != 190 || got.Period != 1 || slices.Max(good) != 190 {
			t.Fatalf("got %+v, with snapshots %v", got.Summary, good)
		}
	}
	runUnbroken(t, request).check(t, "with the input again", fsys, run(fsys, request))
}

func TestLimitIsJudgedOverTheWholeRun(t *testing.T) {
	for limit, want := range map[int64]Status{32: Done, 33: Stable} {
		fsys, request := newDisk(), lateGlider(t)
		request.To = new(int64(25))
		run(fsys, request).mustEnd(t, 0, "")
		request.To = &limit
		got := run(fsys, request)
		if runUnbroken(t, request).check(t, fmt.Sprint("to ", limit), fsys, got); got.Status != want {
			t.Errorf("to %d: %s", limit, got.Status)
		}
	}
}

func TestStableRunCanBeTakenFurther(t *testing.T) {
	fsys, request := newDisk(), lateGlider(t)
	run(fsys, request).mustEnd(t, 0, "")
	request.To, request.UntilStable = new(int64(50)), new(false)
	want := runUnbroken(t, request)
	request.Start = nil
	want.check(t, "past the cycle's start", fsys, run(fsys, request))
}

func TestFinishedRunCanBeAskedWhereItSettled(t *testing.T) {
	fsys, request := newDisk(), soupRun(1e18)
	request.SnapshotEvery, request.Spacing = 0, stats.Spacing{PerDecade: 5}
	run(fsys, request).mustEnd(t, 0, "")
	request.UntilStable = new(true)
	got := run(fsys, Request{Dir: dir, UntilStable: new(true)})
	if runUnbroken(t, request).check(t, "at its limit", fsys, got); got.Status != Stable {
		t.Errorf("got %+v", got.Summary)
	}
}

func TestLimitThatCannotBeJudgedIsCalledSo(t *testing.T) {
	fsys, request := newDisk(), lateGlider(t)
	request.To, request.Keep = new(int64(25)), 1
	run(fsys, request).mustEnd(t, 0, "")
	if got := run(fsys, resume(40)).mustEnd(t, 0, "a cycle of more than 15 generations"); got.Status != Done || got.Generation != 40 {
		t.Errorf("got %+v", got.Summary)
	}
}
