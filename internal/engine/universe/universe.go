// Package universe steps a pattern on the infinite plane, with whichever engine is
// asked for or is fastest. Everything that runs a plane goes through it.
package universe

import (
	"context"
	"fmt"
	"time"

	"github.com/lifebatch/lifebatch/internal/engine/hashlife"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Universe is a pattern that is being stepped. It must be closed. Only
// [Universe.Status] may be called concurrently with its other methods. After any
// error it is at a whole generation, from which it can be saved or go on.
type Universe struct {
	options Options
	current *hashlife.Engine
	gauge   gauge
}

// New returns a universe that starts as a plane.
func New(p plane.Plane, options Options) (*Universe, error) {
	k, err := options.settle(p.Rule)
	if err != nil {
		return nil, err
	}
	u := &Universe{options: options}
	if u.current, err = hashlife.New(p, options.forHashlife()); err != nil {
		return nil, err
	}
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

// Plane returns a copy of the pattern, at the cost of its content.
func (u *Universe) Plane() (plane.Plane, error) { return u.current.Plane() }

// Load replaces the pattern and its generation. The rule must stay the same. After
// an error the universe has the pattern that it had.
func (u *Universe) Load(p plane.Plane) error {
	defer u.publish()
	return u.current.Load(p)
}

// Run steps the pattern to a generation. If the context ends first, it returns the
// context's error within a fraction of a second. Its other errors are the census's,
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
		return fmt.Errorf("%w: cannot go back from generation %d to %d", ErrOption, u.Generation(), to)
	}
	u.gauge.start()
	defer u.gauge.stop()
	defer u.publish()
	for began := time.Now(); u.Generation() < to && time.Since(began) <= slice/2; {
		stop, wanted := to, int64(-1)
		if u.options.Census != nil {
			wanted = u.options.Census.Next(u.Generation())
		}
		if wanted > u.Generation() {
			stop = min(stop, wanted)
		}
		if err := u.current.Advance(ctx, stop, slice); err != nil || u.Generation() < stop {
			return err
		}
		if stop == wanted {
			if err := u.options.Census.Record(stop, u.Population()); err != nil {
				return err
			}
		}
	}
	return nil
}
