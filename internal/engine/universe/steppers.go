package universe

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/lifebatch/lifebatch/internal/engine/hashlife"
	"github.com/lifebatch/lifebatch/internal/engine/tiles"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A stepper is an engine with a pattern in it. The methods are those of [Universe].
type stepper interface {
	Advance(ctx context.Context, to int64, slice time.Duration, recorder Recorder) error
	Generation() int64
	Population() plane.Count
	PatternBytes() int64
	Plane() (plane.Plane, error)
	Close()
	describe() (engine Engine, workers int, bytes int64)
}

// newStepper returns Dense or Hashlife, holding a plane.
func (u *Universe) newStepper(ctx context.Context, engine Engine, p plane.Plane) (stepper, error) {
	o := &u.options
	if engine == Dense {
		e, err := tiles.New(ctx, p, tiles.Options{Workers: o.Workers, Kernel: u.kernel, Memory: o.Memory})
		return tileStepper{e}, err
	}
	u.freeGarbage(2 * p.Bytes()) // what reading or building it has left
	e, err := hashlife.New(ctx, p, hashlife.Options{Workers: o.Workers, Kernel: o.Kernel, Memory: o.Memory})
	return hashlifeStepper{e}, err
}

// start gives a plane to a new engine. After an error the old one is still in use.
func (u *Universe) start(ctx context.Context, engine Engine, p plane.Plane) error {
	next, err := u.newStepper(ctx, engine, p)
	if err == nil {
		u.use(next)
	}
	return err
}

func (u *Universe) use(next stepper) {
	u.current.Close()
	u.current = next
}

// moveTo hands the pattern over to a new engine. The old one goes first, since there
// may not be room for both. After an error the pattern is with one of the old kind, or
// unstarted. It is left so if the context ends, since it is likely to be saved next.
func (u *Universe) moveTo(ctx context.Context, engine Engine) error {
	p, err := u.Plane()
	if err != nil {
		return err
	}
	old, _, bytes := u.current.describe()
	copied := p.Bytes()
	u.use(unstarted{p})
	if err := ctx.Err(); err != nil {
		return err
	}
	if old == Dense {
		u.freeGarbage(bytes)
	}
	if err = u.start(ctx, engine, p); err != nil {
		_ = u.start(ctx, old, p) // if that fails too, so will the next step
	}
	u.freeGarbage(copied)
	return err
}

// freeGarbage returns garbage to the system, if so much matters to the limit. Hashlife's
// tables lie outside Go's heap, so they neither reuse it nor prompt a collection.
func (u *Universe) freeGarbage(garbage int64) {
	const least = 4 << 20
	if garbage > max(u.options.Memory/8, least) {
		debug.FreeOSMemory()
	}
}

type tileStepper struct{ *tiles.Engine }

func (s tileStepper) describe() (Engine, int, int64) { return Dense, s.Workers(), s.Bytes() }

type hashlifeStepper struct{ *hashlife.Engine }

func (s hashlifeStepper) describe() (Engine, int, int64) { return Hashlife, s.Workers(), s.Bytes() }

func (s hashlifeStepper) Advance(ctx context.Context, to int64, slice time.Duration, recorder Recorder) error {
	return s.AdvanceCounting(ctx, to, slice, recorder)
}

// An unstarted pattern has no engine yet. Starting one takes time, and the choice depends
// on how far the pattern is to go, so both are left to the first step.
type unstarted struct{ start plane.Plane }

func (s unstarted) Generation() int64              { return s.start.Generation }
func (s unstarted) Population() plane.Count        { return s.start.Population() }
func (s unstarted) PatternBytes() int64            { return s.start.Bytes() }
func (s unstarted) Plane() (plane.Plane, error)    { return s.start, nil }
func (s unstarted) Close()                         {}
func (s unstarted) describe() (Engine, int, int64) { return Auto, 1, 0 }

func (s unstarted) Advance(context.Context, int64, time.Duration, Recorder) error { return nil }
