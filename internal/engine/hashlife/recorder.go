package hashlife

import (
	"context"
	"errors"
	"math/bits"
	"time"

	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Recorder takes populations as steps go by. It is universe.Recorder.
type Recorder interface {
	Next(after int64) int64
	Record(generation int64, population plane.Count) error
}

// AdvanceCounting is [Engine.Advance], but stops to count at each generation that a
// recorder wants. The recorder may be nil.
func (e *Engine) AdvanceCounting(ctx context.Context, to int64, slice time.Duration, recorder Recorder) error {
	err := e.advanceCounting(ctx, to, slice, recorder)
	if errors.Is(err, plane.ErrMemory) && e.aligned.level != 0 {
		e.aligned, e.skipsAligning, err = state{}, true, nil
	}
	return err
}

func (e *Engine) advanceCounting(ctx context.Context, to int64, slice time.Duration, recorder Recorder) error {
	for began := time.Now(); e.generation < to; {
		stop, wanted := to, int64(-1)
		if recorder != nil {
			wanted = recorder.Next(e.generation)
		}
		if wanted > e.generation {
			stop = min(stop, wanted)
		}
		if stop == wanted && !e.skipsAligning {
			if isThere, err := e.advanceAligned(ctx, stop, slice); !isThere {
				return err
			}
		}
		if err := e.Advance(ctx, stop, slice); err != nil || e.generation < stop {
			return err
		}
		if stop == wanted {
			if err := recorder.Record(stop, e.Population()); err != nil {
				return err
			}
		}
		if time.Since(began) > slice/2 {
			break
		}
	}
	return nil
}

// A state is the pattern at one generation.
type state struct {
	root       [1]id
	level      int // or 0, if there is none
	generation int64
}

func (e *Engine) state() state { return state{[1]id{e.roots[0]}, e.level, e.generation} }

// swapWithAligned exchanges the engine's state and the one that it has set aside.
func (e *Engine) swapWithAligned() {
	other := e.aligned
	e.aligned = e.state()
	e.roots[0], e.level, e.generation = other.root[0], other.level, other.generation
}

// advanceAligned goes to the roundest generation, in binary, up to one that is wanted.
// It starts from the last such generation, and not from the last that was counted.
// Steps of 1000, each from the one before, would meet the pattern in ever new phases,
// where steps of 1024 meet the same squares again:
//
//	0 ------ 1024 ------ 2048 ------ 3072
//	 \          \           \           \
//	  1000       2000        3000        4000
func (e *Engine) advanceAligned(ctx context.Context, wanted int64, slice time.Duration) (isThere bool, err error) {
	from, to := e.generation-e.loadedAt, wanted-e.loadedAt
	roundest := e.loadedAt + to&^(1<<(bits.Len64(uint64(from^to))-1)-1)
	began := e.generation
	if e.aligned.level != 0 && e.generation-e.aligned.generation <= 2*(to-from) {
		e.swapWithAligned()
	}
	err = e.Advance(ctx, roundest, slice)
	if e.generation < began {
		e.swapWithAligned() // callers never see the engine go back
		return false, err
	}
	if isThere = e.generation == roundest; isThere {
		e.aligned = e.state()
	} else if err == nil {
		e.aligned = state{}
	}
	return isThere, err
}
