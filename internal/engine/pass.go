package engine

import (
	"context"
	"math"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// A Recorder takes populations as passes go by. It is worker.Census.
type Recorder interface {
	Next(after int64) int64
	Record(generation, population int64) error
}

// A Request says how far a pass may go, and what is wanted of it.
type Request struct {
	Most     int64    // generations; at least 1
	Recorder Recorder // or nil

	// FingerprintAfter, if not 0, is the generations after which a fingerprint is
	// wanted. A dense pass ends there, and a sparse one may go a little further.
	// While the engine is quiet, every pass gives one.
	FingerprintAfter int64
}

// An Outcome describes a pass over the whole torus.
type Outcome struct {
	Generations int64
	Idle        bool // every cell is known to be as it was before the pass

	Fingerprint    uint64
	HasFingerprint bool
}

// The ranks add up all that they need to share in one all-reduce.
const (
	sumStopping = iota // ranks whose context has ended
	sumFailed          // ranks on which a worker or the recorder has failed
	sumChanged         // ranks whose cells may have changed
	sumFingerprint
	sumActive      // cells that were computed
	sumExcess      // of the pass's cost over a dense one's
	sumPopulations // and one more for each further generation that is wanted
)

// Pass advances by at least one generation, unless some rank's context has ended.
func (e *Engine) Pass(ctx context.Context, request Request) (Outcome, error) {
	if err := e.Stopped(ctx); err != nil {
		return Outcome{}, err
	}
	start, most := e.grid.Generation(), request.Most
	e.consider(most)
	if !e.Skipping() && request.FingerprintAfter > 0 {
		most = min(most, request.FingerprintAfter)
	}
	length := e.passLength(most)
	e.ask(request.Recorder, length)

	populations := e.sums[sumPopulations:][:len(e.wanted)]
	clear(populations)
	report := e.current.Advance(length, e.wanted, populations)
	e.grid.SteppedTo(start + int64(length))
	outcome := Outcome{Generations: int64(length)}
	outcome.HasFingerprint = request.FingerprintAfter > 0 && (e.Quiet() || outcome.Generations >= request.FingerprintAfter)
	if outcome.HasFingerprint {
		outcome.Fingerprint = e.current.Fingerprint()
	}

	sums := e.newSums(ctx, len(populations))
	sums[sumChanged], sums[sumFingerprint] = comm.Vote(!report.Idle), outcome.Fingerprint
	sums[sumActive] = uint64(math.Round(report.Active * float64(e.grid.Width()) * float64(e.grid.Rows())))
	sums[sumExcess] = uint64(int64(report.Cost - e.dense.Cost(length)))
	if e.allReduce(sums); sums[sumFailed] > 0 {
		return Outcome{}, e.firstError(e.pool.Err())
	}
	outcome.Idle, outcome.Fingerprint = sums[sumChanged] == 0, sums[sumFingerprint]
	e.review(length, float64(sums[sumActive])/(float64(e.grid.Width())*float64(e.grid.Height())), int64(sums[sumExcess]))
	return outcome, e.record(ctx, request.Recorder, start, populations)
}

// Advance takes passes up to a generation, and shows them in the status.
func (e *Engine) Advance(ctx context.Context, to int64, recorder Recorder) error {
	for e.grid.Generation() < to {
		if _, err := e.Pass(ctx, Request{Most: to - e.grid.Generation(), Recorder: recorder}); err != nil {
			return err
		}
		e.Publish()
	}
	return nil
}

// Stopped returns the error of the first rank whose context has ended, as far as
// the ranks know of each other.
func (e *Engine) Stopped(ctx context.Context) error {
	if e.grid.Comm().Size() == 1 {
		return ctx.Err()
	} else if e.stopping {
		return e.firstError(ctx.Err())
	}
	return nil
}

// ask lists the generations of the coming pass that the recorder wants.
func (e *Engine) ask(recorder Recorder, length int) {
	e.wanted = e.wanted[:0]
	if recorder == nil {
		return
	}
	start := e.grid.Generation()
	for last := start; last-start < int64(length); {
		next := recorder.Next(last)
		if next <= last || next-start > int64(length) {
			return
		}
		e.wanted, last = append(e.wanted, int(next-start)), next
	}
}

func (e *Engine) record(ctx context.Context, recorder Recorder, start int64, populations []uint64) (err error) {
	if len(e.wanted) == 0 {
		return nil
	}
	e.Sync() // the recorder may look at the torus
	for i := 0; i < len(e.wanted) && err == nil; i++ {
		err = recorder.Record(start+int64(e.wanted[i]), int64(populations[i]))
	}
	return e.Agree(ctx, err)
}

// Agree follows work that only some ranks may fail at, such as a recorder's. It
// gives them all the first one's error, and lets them hear of a stop.
func (e *Engine) Agree(ctx context.Context, err error) error {
	sums := e.newSums(ctx, 0)
	sums[sumFailed] = comm.Vote(err != nil)
	if e.allReduce(sums); sums[sumFailed] > 0 {
		return e.firstError(err)
	}
	return nil
}

// newSums starts a message for allReduce. It leaves the populations as they are.
func (e *Engine) newSums(ctx context.Context, populations int) []uint64 {
	sums := e.sums[:sumPopulations+populations]
	clear(sums[:sumPopulations])
	sums[sumStopping], sums[sumFailed] = comm.Vote(ctx.Err() != nil), comm.Vote(e.pool.Err() != nil)
	return sums
}

func (e *Engine) allReduce(sums []uint64) {
	e.grid.Comm().Sum(sums)
	e.stopping = sums[sumStopping] > 0
}

func (e *Engine) agreeOnError(err error) error {
	if !comm.Any(e.grid.Comm(), err != nil) {
		return nil
	}
	return e.firstError(err)
}

func (e *Engine) firstError(err error) error {
	return comm.FirstError(e.grid.Comm(), err, context.Canceled, context.DeadlineExceeded)
}
