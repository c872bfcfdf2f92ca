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

// New returns a universe that starts as a plane.
func New(p plane.Plane, options Options) (*Universe, error) {
	k, err := options.settle(p.Rule)
	if err != nil {
		return nil, err
	}
	u := &Universe{options: options, rule: p.Rule, kernel: k, current: unstarted{}}
	u.gauge.status.Kernel = k.Name()
	if err := u.Load(p); err != nil {
		return nil, err
	}
	return u, nil
}

// Close ends the workers and gives the memory back. Status and Generation may follow.
func (u *Universe) Close() { u.current.Close() }

// Generation returns the generation that the pattern has reached.
func (u *Universe) Generation() int64 { return u.current.Generation() }

// Population counts the live cells, which costs far less than [Universe.Plane].
func (u *Universe) Population() plane.Count { return u.current.Population() }

// Plane returns a copy of the pattern, at the cost of its content.
func (u *Universe) Plane() (plane.Plane, error) {
	p, err := u.current.Plane()
	u.giveBack(p.Bytes() / 2) // the index that it was made with
	return p, err
}

// Load replaces the pattern and its generation. The rule must stay the same. After
// an error the universe has the pattern that it had.
func (u *Universe) Load(p plane.Plane) error {
	if p.Rule != u.rule {
		return exit.Input(fmt.Errorf("%w: the pattern has the rule %v, and the universe %v", ErrOption, p.Rule, u.rule))
	}
	defer u.publish()
	if h, isHashlife := u.current.(hashlifeStepper); isHashlife {
		return h.Load(p) // which keeps what it has learnt
	}
	u.chooser = chooser{}
	return u.start(u.options.Engine, p)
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
		return u.current.Advance(ctx, to, slice, u.options.Recorder)
	}
	for began := time.Now(); u.Generation() < to; u.publish() {
		if err := u.takeTurn(ctx, to, slice); err != nil || time.Since(began) > slice/2 {
			return err
		}
	}
	return nil
}
