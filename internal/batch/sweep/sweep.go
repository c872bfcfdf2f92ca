// Package sweep runs many soups into one CSV, and sums them up.
//
// A plan numbers its soups, and rank r of n takes those whose number leaves r
// when divided by n. On each rank a dispatcher hands them to runners, which share
// nothing but a counter. Ten times a second the ranks pool what has finished,
// and the first one puts it in order and appends it to the file.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/memory"
	"github.com/lifebatch/lifebatch/internal/batch/meeting"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/worker"
)

// A Job is a plan, and where and how to carry it out.
type Job struct {
	Plan
	Engine worker.Options // Workers is for all soups of one rank together
	Comm   comm.Comm

	// Census gives each group of a finished sweep the census of its final grids.
	Census bool
	Stats  *Stats // or nil

	// The rows go to Stream if it is set, and else to the file at Path, which
	// is continued if an earlier run of the same plan left it unfinished.
	Stream io.Writer
	FS     vfs.FS
	Path   string

	// Progress, if set, is called on the first rank: once before any soup is
	// run, and then after every meeting of the ranks.
	Progress func(Progress)

	// Note, if set, is given warnings, on the first rank.
	Note func(format string, args ...any)

	// Reclaim, if set, is called before each very large soup. A torus that nearly
	// fills memory leaves no room for the last soup's garbage.
	Reclaim func()

	pace pace // zero but in tests
}

// Progress says how far a sweep has come, earlier runs included.
type Progress struct {
	Done, Total int64   // soups
	Share       float64 // of the cells, which predicts the time left better than soups do
}

// A pace sets how closely the file follows the work.
type pace struct {
	meet time.Duration // between meetings, and so the work that a killed process loses
	save time.Duration // between syncs, and so the work that a dead machine loses
	lead int64         // how many soups each rank may run past the first unfinished one
}

var usualPace = pace{meet: 100 * time.Millisecond, save: time.Second, lead: 1 << 17}

// Run does what is missing of the job, and gives the first rank the summary of
// all rows. It is collective. If ctx ends first on any rank, all stop, and the
// error matches [exit.ErrStopped].
func Run(ctx context.Context, job Job) (*Summary, error) {
	job.pace = cmp.Or(job.pace, usualPace)
	order, err := newOrder(job.Plan)
	if err == nil {
		err = checkEngine(job.Engine)
	}
	if err == nil && job.Census {
		err = checkCensus(&job.Plan)
	}
	if err == nil {
		err = job.checkSize(order.total/order.seeds, memory.Limit())
	}
	if err := comm.FirstError(job.Comm, err); err != nil {
		return nil, err
	}

	job.pace.lead = min(job.pace.lead, job.longestLead())

	// The other ranks' ledgers stay empty.
	book := &ledger{order: order, store: stream{io.Discard}}
	if err := comm.OnFirstRank(job.Comm, func() error { return book.open(job) }); err != nil {
		return nil, err
	}
	job.reportProgress(book)
	cause, err := job.runSoups(ctx, book)
	if book.save(); err == nil && book.journal != nil && book.isComplete() {
		err = job.Stats.Deliver(book.journal.writeCSV)
	}
	err = cmp.Or(err, book.close())
	if err := comm.FirstError(job.Comm, err); err != nil {
		return nil, err
	}
	cause = comm.FirstError(job.Comm, cause)
	return &book.summary, comm.OnFirstRank(job.Comm, func() error {
		if book.isComplete() {
			if job.Census {
				book.tally.fill(&book.summary, &job.Plan)
			}
			return nil
		}
		return exit.Mark(exit.ErrStopped, fmt.Errorf("stopped by %v, with %d of %d soups done", cause, book.progress().Done, order.total))
	})
}

func (job Job) workers() int { return cmp.Or(job.Engine.Workers, runtime.GOMAXPROCS(0)) }

// runSoups runs this rank's dispatcher and attends the meetings, until every dispatcher has
// ended. It returns why this rank asked to stop, if it did, and its error.
func (job Job) runSoups(ctx context.Context, book *ledger) (cause, err error) {
	ranks := job.Comm
	written := func() int64 {
		first := []uint64{uint64(book.written)}
		ranks.Sum(first)
		return int64(first[0])
	}
	dispatcher := newDispatcher(job, book.order, written(), appendDecoded(nil, comm.Broadcast(ranks, encodeResults(book.ahead))))

	return meeting.Hold(ctx, ranks, job.pace.meet, dispatcher.run, func() (err error) {
		finished := ranks.Gather(encodeResults(dispatcher.collect()))
		dispatcher.allowFrom(written())
		if ranks.Rank() == 0 {
			err = book.enter(finished)
			job.reportProgress(book)
		}
		return err
	})
}

func (job Job) reportProgress(book *ledger) {
	if job.Comm.Rank() == 0 && job.Progress != nil {
		job.Progress(book.progress())
	}
}
