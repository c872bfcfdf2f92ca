// Package meeting lets ranks work each on its own, and meet every so often to pool
// their results. So no work ever waits for the disk or for another rank, and one
// machine is just a job of one rank.
package meeting

import (
	"cmp"
	"context"
	"time"

	"github.com/lifebatch/lifebatch/internal/comm"
)

// Hold runs work in the background, and calls meet at intervals until the work has
// ended on every rank. It is collective, and so may meet be. The last meeting follows
// all the work. An error on any rank, or the end of its ctx, halts the work on all.
//
// It returns why this rank asked to stop, if it did, and its error.
func Hold(ctx context.Context, ranks comm.Comm, interval time.Duration, work func(context.Context) error, meet func() error) (cause, err error) {
	working, halt := context.WithCancel(ctx)
	defer halt()
	ended := make(chan error, 1)
	go func() { ended <- work(working) }()
	meetings := time.NewTicker(interval)
	defer meetings.Stop()

	for busy := true; ; {
		select {
		case <-meetings.C:
		case workErr := <-ended:
			if busy = false; working.Err() == nil {
				err = cmp.Or(err, workErr)
			}
		}
		err = cmp.Or(err, meet())
		votes := []uint64{comm.Vote(busy), comm.Vote(err != nil || ctx.Err() != nil)}
		ranks.Sum(votes)
		if votes[0] == 0 {
			return context.Cause(ctx), err
		}
		if votes[1] > 0 {
			halt()
		}
		// Waits are timed from the meeting, so that the ranks stay in step.
		meetings.Reset(interval)
	}
}
