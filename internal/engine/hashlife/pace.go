package hashlife

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A pace chooses the size of steps. It starts with the greatest, which is the fastest
// if it ends in time. One that does not is dropped for a smaller one, at little cost,
// since that finds its results already in the table.
type pace struct {
	stride   int // the base-2 logarithm of the greatest step to try
	overruns int // steps in a row that ran out of time, and could not be made smaller
}

const (
	mostStride   = 62
	leastStride  = baseLevel - 2 // a smaller step takes no less time
	longestSlice = 24 * time.Hour
)

// Advance steps the pattern towards a generation, for about a slice of time. The
// generation may then be the same as before; the work is kept, and further calls get
// there. If the context ends, it returns that error within a fraction of a second.
func (e *Engine) Advance(ctx context.Context, to int64, slice time.Duration) error {
	if to < e.generation {
		return fmt.Errorf("%w to go back from generation %d to %d", ErrOption, e.generation, to)
	}
	slice = min(max(slice, time.Microsecond), longestSlice)
	for began := time.Now(); e.generation < to; {
		generations := min(1<<e.stride, to-e.generation)
		stride, stepBegan := log2(generations), time.Now()
		report, err := e.takeStep(ctx, generations, slice<<e.overruns)
		// Short problems cost the same for a step of any size, so if they are much of
		// the work, smaller steps would only be slower.
		isTooSmall := report.short > report.solved/4
		switch {
		case errors.Is(err, errOverrun) && (isTooSmall || stride <= leastStride):
			e.overruns++
			return nil
		case errors.Is(err, errOverrun):
			e.stride = max(min(stride-1, report.highest-2), leastStride)
			return nil
		case errors.Is(err, plane.ErrMemory) && stride > 0:
			e.stride = stride / 2 // which holds the pattern at fewer times at once
			continue
		case errors.Is(err, plane.ErrRange) && stride > 0:
			e.stride = stride - 1 // to stop at the last generation that is in range
			continue
		case err != nil:
			return err
		}
		if stride == e.stride && (isTooSmall || time.Since(stepBegan) < slice/3) {
			e.stride = min(stride+1, mostStride)
		}
		if e.overruns = 0; time.Since(began) > slice/2 {
			break
		}
	}
	return nil
}

// log2 rounds up.
func log2(generations int64) int { return bits.Len64(uint64(generations - 1)) }
