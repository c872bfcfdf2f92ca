// Package search takes Catagolue's soups to their end, and counts what they leave.
//
// Results are sums, least numbers and a short list of records, so they can be merged
// in any order. A [tally] holds them with the numbers of its soups. Ten times a second
// the ranks meet: the first adds what all have found to its tally, and each is dealt
// as many of the missing soups as it has lately been using. The tally is all that a
// search stores, and its CSV is written afresh from that.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/meeting"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/kernel"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A Job is a plan, and where and how to carry it out.
type Job struct {
	Plan
	Workers int    // on each rank; by default, and at most, GOMAXPROCS, or as many as the memory holds
	Kernel  string // as for [kernel.Choose]
	Comm    comm.Comm

	// The CSV at Path is continued if an earlier search of the same soups left it.
	// With no Path, nothing is stored.
	FS   vfs.FS
	Path string

	// Progress and Note, if set, are called on the first rank. Progress is given the soups
	// done, earlier runs included: once before any is run, and after every meeting.
	Progress func(done int64)
	Note     func(format string, args ...any)

	// These are zero but in tests.
	pace   pace
	memory int64 // for each worker
}

// A pace sets how closely the file follows the work.
type pace struct {
	meet  time.Duration // between meetings
	save  time.Duration // between saves, and so about the work that a crash loses
	stock int64         // the fewest soups that a rank wants in hand, for each worker
}

// bytesPerWorker is about twice what a worker's arenas and caches take. The rest is for identify.
const bytesPerWorker = 32 << 20

var usualPace = pace{meet: 100 * time.Millisecond, save: time.Second, stock: 1 << 13}

// Run does what is missing of the job, and gives the first rank the summary of all
// soups done. It is collective. If ctx ends first on any rank, all stop, and the
// error matches [exit.ErrStopped]. If soups do not fit in memory, all the others are
// done, and the error matches [plane.ErrMemory].
func Run(ctx context.Context, job Job) (*Summary, error) {
	job.pace, job.Workers = cmp.Or(job.pace, usualPace), min(cmp.Or(job.Workers, math.MaxInt), runtime.GOMAXPROCS(0))
	job.Workers = min(job.Workers, int(max(memory.Limit()/bytesPerWorker, 1)))
	job.memory = cmp.Or(job.memory, memory.Limit()/2/int64(job.Workers))
	k, err := kernel.Choose(job.Kernel)
	if err = cmp.Or(job.Check(), exit.Input(err)); err == nil {
		err = k.Check()
	}
	if err := comm.FirstError(job.Comm, err); err != nil {
		return nil, err
	}

	// The other ranks' stores stay empty.
	results := &store{plan: job.Plan}
	if err := comm.OnFirstRank(job.Comm, func() error { return results.open(job) }); err != nil {
		return nil, err
	}
	job.reportProgress(results)
	cause, err := job.carryOut(ctx, k, results)
	if err := comm.FirstError(job.Comm, cmp.Or(err, results.close())); err != nil {
		return nil, err
	}
	cause = comm.FirstError(job.Comm, cause)
	summary := results.total.summary(job.Plan)
	return summary, comm.OnFirstRank(job.Comm, func() error {
		if summary.Done == job.Soups {
			return nil
		} else if cause == nil {
			first := job.appendName(nil, results.total.Done.missing(job.Soups)[0][0])
			return fmt.Errorf("%w: %d of %d soups, of which the first is %s, are not counted; repeat the command with fewer --workers or more memory",
				plane.ErrMemory, job.Soups-summary.Done, job.Soups, units.Printable(string(first)))
		}
		return exit.Mark(exit.ErrStopped, fmt.Errorf("stopped by %v, with %d of %d soups done", cause, summary.Done, job.Soups))
	})
}

// carryOut runs this rank's workers and attends the meetings.
func (job Job) carryOut(ctx context.Context, k *kernel.Kernel, results *store) (cause, err error) {
	ranks := job.Comm
	var missing spans
	decode(comm.Broadcast(ranks, encode(results.total.Done.missing(job.Soups))), &missing)
	exchange := newExchange(job)
	share := func() {
		// Only the first rank knows the last value.
		values := make([]uint64, ranks.Size()+1)
		values[ranks.Rank()], values[ranks.Size()] = uint64(exchange.want()), uint64(results.total.Longest.least())
		ranks.Sum(values)
		exchange.supply(missing.deal(values[:ranks.Size()])[ranks.Rank()], len(missing) == 0, int64(values[ranks.Size()]))
	}
	share()

	warned := false
	work := func(ctx context.Context) error { return runWorkers(ctx, job, k, exchange) }
	return meeting.Hold(ctx, ranks, job.pace.meet, work, func() (err error) {
		messages := ranks.Gather(encode(exchange.collect()))
		if ranks.Rank() == 0 {
			for _, message := range messages {
				var found tally
				decode(message, &found)
				results.enter(&found)
			}
			err = results.saveIfDue()
			job.reportProgress(results)
			warned = warned || job.warnOfEndless(&results.total)
		}
		share()
		return err
	})
}

func (job Job) reportProgress(results *store) {
	if job.Comm.Rank() == 0 && job.Progress != nil {
		job.Progress(results.total.Done.count())
	}
}

// warnOfEndless says so if soups that never settle are what the search spends its time
// on, and reports whether it did.
func (job Job) warnOfEndless(t *tally) bool {
	const fewest, oneIn = 3, 100
	var endless int64
	for code, f := range t.Objects {
		if isEndless(code) {
			endless += f.Count
		}
	}
	done := t.Done.count()
	if job.Note == nil || done == job.Soups || endless < max(fewest, done/oneIn) {
		return false
	}
	job.Note("warning: under %v, %d of the first %d soups have not settled; each of those can take as long as thousands that do, so this search may be slow", job.Rule, endless, done)
	return true
}

// A message is what ranks send each other. It holds only numbers and text, so its JSON cannot fail.
type message interface{ spans | tally }

func encode[M message](m M) []byte {
	text, _ := json.Marshal(m)
	return text
}

func decode[M message](text []byte, m *M) { _ = json.Unmarshal(text, m) }
