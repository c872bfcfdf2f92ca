// Package universe steps a pattern on the infinite plane, with whichever engine is
// asked for or is fastest. Everything that runs a plane goes through it.
//
// Tiles cost what is awake, in every generation. Hashlife costs what is new: nearly
// nothing for a regular pattern, and some ten times as much as tiles for chaos. Which
// is faster cannot be told from the cells, so [Auto] measures (chooser.go). The
// pattern passes from one to the other as a [plane.Plane], and the cells never depend
// on the choice.
package universe

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/grid/rule"
	"github.com/lifebatch/lifebatch/internal/kernel"
)

// A Universe is a pattern that is being stepped. It must be closed. Only
// [Universe.Status] may be called concurrently with its other methods. After any
// error it is at a whole generation, from which it can be saved or go on.
type Universe struct {
	options Options
	rule    rule.Rule
	kernel  *kernel.Kernel
	current stepper
	chooser chooser // for Auto
	gauge   gauge
}

// New returns a universe that starts as a plane. Its only errors are about the options.
func New(p plane.Plane, options Options) (*Universe, error) {
	k, err := options.complete(p.Rule)
	if err != nil {
		return nil, err
	}
	u := &Universe{options: options, rule: p.Rule, kernel: k, current: unstarted{p}}
	u.gauge.status.Kernel = k.Name()
	u.publish()
	return u, nil
}

// Close ends the workers and gives the memory back. Status and Generation may follow.
func (u *Universe) Close() { u.current.Close() }

// Generation returns the generation that the pattern has reached.
func (u *Universe) Generation() int64 { return u.current.Generation() }

// Population counts the live cells, which costs far less than [Universe.Plane].
func (u *Universe) Population() plane.Count { return u.current.Population() }

// PatternBytes returns about how large [Universe.Plane] would be, which foretells the time
// that a save takes. It costs a small part of that time.
func (u *Universe) PatternBytes() int64 { return u.current.PatternBytes() }

// Plane returns a copy of the pattern, at the cost of its content.
func (u *Universe) Plane() (plane.Plane, error) {
	switch current := u.current.(type) {
	case unstarted:
		return current.start, nil
	case tileStepper:
		u.freeGarbage(current.MakeRoomForCopy())
	}
	p, err := u.current.Plane()
	u.freeGarbage(p.Bytes() / 2) // the index that it was made with
	return p, err
}

// Load replaces the pattern and its generation. The rule must stay the same. After
// an error the universe has the pattern that it had.
func (u *Universe) Load(ctx context.Context, p plane.Plane) error {
	if p.Rule != u.rule {
		return exit.Input(fmt.Errorf("%w: the pattern has the rule %v, and the universe %v", ErrOption, p.Rule, u.rule))
	}
	defer u.publish()
	if h, isHashlife := u.current.(hashlifeStepper); isHashlife {
		return h.Load(ctx, p) // which keeps what it has learnt
	}
	u.chooser = chooser{}
	u.use(unstarted{p})
	return nil
}

// Run steps the pattern to a generation. If the context ends first, it returns the
// context's error within a fraction of a second. Its other errors are the recorder's,
// or match [ErrOption], [plane.ErrMemory] or [plane.ErrRange].
func (u *Universe) Run(ctx context.Context, to int64) error {
	for {
		if err := u.Advance(ctx, to, time.Second); err != nil || u.Generation() == to {
			return err
		}
	}
}

// Advance is [Universe.Run], but returns after about a slice of time. The generation
// may then be the same as before; the work is kept, and further calls get there.
func (u *Universe) Advance(ctx context.Context, to int64, slice time.Duration) error {
	if to < u.Generation() {
		return exit.Input(fmt.Errorf("%w: cannot go back from generation %d to %d", ErrOption, u.Generation(), to))
	}
	u.gauge.stepping.Start()
	defer u.gauge.stepping.Stop()
	defer u.publish()
	if u.options.Engine != Auto {
		return u.advanceFixed(ctx, to, slice)
	}
	for began := time.Now(); u.Generation() < to; u.publish() {
		if err := u.takeTurn(ctx, to, slice); err != nil || time.Since(began) > slice/2 {
			return err
		}
	}
	return nil
}

// advanceFixed steps with the engine that was asked for.
func (u *Universe) advanceFixed(ctx context.Context, to int64, slice time.Duration) (err error) {
	if s, isUnstarted := u.current.(unstarted); isUnstarted && to > s.Generation() {
		err = u.start(ctx, u.options.Engine, s.start)
	}
	if err == nil {
		err = u.current.Advance(ctx, to, slice, u.options.Recorder)
	}
	if errors.Is(err, plane.ErrMemory) && u.options.Engine == Dense {
		err = fmt.Errorf("%w; Hashlife holds a regular pattern in far less (--engine auto)", err)
	}
	return err
}
