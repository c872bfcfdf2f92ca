package universe

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lifebatch/lifebatch/internal/engine/tiles"
	"github.com/lifebatch/lifebatch/internal/engine/trial"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A chooser is what Auto has measured. The cost of tiles is steady, and a pass or two
// tell it. That of Hashlife falls as it learns, so it is allowed to fall behind them
// for a while. Package trial sets the allowances so that little of a run is wasted.
type chooser struct {
	trial.Budget
	measured measure
	outgrown bool // an engine has run out of memory, and nothing has been stepped since
}

// A measure is what a generation cost on tiles, or was guessed to, at some population.
type measure struct{ cost, population float64 }

// guess is for a pattern that has so many live squares.
func guess(p plane.Plane, live float64) measure {
	return measure{costOfGeneration + costOfSquare*live, p.Population().Float64()}
}

// costAt scales the cost to another population.
func (m measure) costAt(population float64) float64 {
	return costOfGeneration + max(m.cost-costOfGeneration, 0)*population/max(m.population, 1)
}

// Rough costs, in nanoseconds, for what has not been measured. Where they are
// wrong, a first choice is corrected a little later.
const (
	costOfGeneration = 80    // on tiles, if anything moves
	costOfSquare     = 15    // in each of them, if it has live cells
	costOfFlattening = 2000  // a live square into tiles
	costOfHashing    = 3000  // a distinct square into Hashlife
	costOfStarting   = 200e3 // either engine
	costOfMovingByte = 5     // of tiles, to Hashlife
)

// takeTurn changes engines if it is time to, and steps for at most about a slice.
func (u *Universe) takeTurn(ctx context.Context, to int64, slice time.Duration) error {
	if err := u.choose(ctx, to); err != nil {
		return err
	}
	c, from, began := &u.chooser, u.Generation(), time.Now()
	err := u.current.Advance(ctx, to, min(slice, c.Turn()), u.options.Recorder)
	c.Record(time.Since(began), u.Generation()-from)
	c.outgrown = c.outgrown && u.Generation() == from
	if !errors.Is(err, plane.ErrMemory) || c.outgrown {
		return err
	}
	// The other engine may hold the pattern in less.
	c.outgrown = true
	if _, onTiles := u.current.(tileStepper); onTiles && u.tryHashlife(ctx) || !onTiles && u.returnToTiles(ctx) {
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

func (u *Universe) choose(ctx context.Context, to int64) error {
	c, remaining := &u.chooser, to-u.Generation()
	switch current := u.current.(type) {
	case unstarted:
		return u.chooseFirst(ctx, current.start, remaining)
	case tileStepper:
		if c.ShouldTry(remaining, costOfStarting+costOfMovingByte*float64(current.Bytes())) {
			u.tryHashlife(ctx)
		}
	case hashlifeStepper:
		if c.IsRoundOver() {
			u.reviewHashlife(ctx, to)
		}
	}
	return ctx.Err()
}

// chooseFirst starts a soup on tiles, and any other pattern on Hashlife unless the run is too short for it.
func (u *Universe) chooseFirst(ctx context.Context, p plane.Plane, remaining int64) error {
	c := &u.chooser
	live, distinct := tiles.Squares(p)
	c.measured = guess(p, live)
	const fewSquares, leastDensity = 16, 0.08
	box := p.Box()
	isSoup := distinct > max(fewSquares, live/2) && c.measured.population > leastDensity*float64(box.Width)*float64(box.Height)
	c.Reset(c.measured.cost, isSoup)

	flattening := costOfFlattening * live
	first, second := Hashlife, Dense
	if isSoup || flattening+c.Cost()*float64(remaining) < 4*(costOfStarting+costOfHashing*distinct) {
		first, second = second, first
	}
	err := u.start(ctx, first, p)
	if errors.Is(err, plane.ErrMemory) {
		first, err = second, u.start(ctx, second, p)
	}
	if err == nil && first == Hashlife {
		c.Allow(max(c.FirstAllowance(remaining), flattening))
	}
	return err
}

// tryHashlife moves from tiles to Hashlife, if the pattern fits there.
func (u *Universe) tryHashlife(ctx context.Context) bool {
	c, began := &u.chooser, time.Now()
	c.measured = measure{c.Cost(), u.Population().Float64()}
	err := u.moveTo(ctx, Hashlife)
	if c.StartTrial(time.Since(began)); err != nil {
		c.EndTrial(0)
	}
	return err == nil
}

func (u *Universe) returnToTiles(ctx context.Context) bool {
	began := time.Now()
	if u.moveTo(ctx, Dense) != nil {
		return false
	}
	u.chooser.EndTrial(time.Since(began))
	return true
}

// reviewHashlife follows a round. If the allowance seems used up, tiles get a chance.
func (u *Universe) reviewHashlife(ctx context.Context, to int64) {
	c, began := &u.chooser, time.Now()
	population := u.Population().Float64()
	// A few cells have a square to themselves, and a million may share them by the
	// hundred, so a cost cannot be scaled far.
	const mostGrowth = 16
	if population > mostGrowth*c.measured.population {
		if p, err := u.Plane(); err == nil {
			live, _ := tiles.Squares(p)
			c.measured = guess(p, live)
		}
	}
	switch c.SetCost(c.measured.costAt(population)); {
	case !c.IsUsedUp():
		c.NextRound(0)
	case u.compareWithTiles(ctx, to):
		c.EndTrial(time.Since(began))
	default:
		c.NextRound(time.Since(began))
	}
}

// compareWithTiles times tiles on a copy of the pattern, and moves to them if they are
// faster. A pattern that is costly to flatten is left alone. If there is not room
// for both engines, it moves without that proof.
func (u *Universe) compareWithTiles(ctx context.Context, to int64) (hasMoved bool) {
	const bytesOfSquare = 1500 // in tiles, at most about; half of that if it is asleep
	p, err := u.Plane()
	if err != nil {
		return false
	}
	live, _ := tiles.Squares(p)
	_, _, held := u.current.describe()
	switch needed, limit := bytesOfSquare*live, float64(u.options.Memory); {
	case ctx.Err() != nil || !u.chooser.Affords(costOfFlattening*live) || needed/2 > limit:
		return false
	case needed > max(limit-float64(held), limit/4):
		return u.moveTo(ctx, Dense) == nil
	}
	tiled, err := u.newStepper(ctx, Dense, p)
	if err != nil {
		return false
	}
	cost, err := u.timeTiles(ctx, tiled, to)
	if err == nil {
		u.chooser.measured = measure{cost, p.Population().Float64()}
		u.chooser.SetCost(cost)
	}
	isConfirmed := err == nil && u.chooser.IsUsedUp()
	if isConfirmed && u.options.Recorder == nil {
		u.use(tiled)
		return true
	}
	// A recorder has heard nothing of the generations that were timed, so they are taken again.
	tiled.Close()
	return isConfirmed && u.start(ctx, Dense, p) == nil
}

// timeTiles returns the nanoseconds that a generation takes. The first passes are
// slower, as they sort ash from what moves.
func (u *Universe) timeTiles(ctx context.Context, s stepper, to int64) (cost float64, err error) {
	var recorder Recorder
	if u.options.Recorder != nil {
		recorder = discarding{u.options.Recorder}
	}
	const passes = 3
	for pass := 0; pass < passes && s.Generation() < to && err == nil; pass++ {
		from, began := s.Generation(), time.Now()
		err = s.Advance(ctx, to, 0, recorder)
		if latest := float64(time.Since(began)) / float64(s.Generation()-from); pass == 0 || latest < cost {
			cost = latest
		}
	}
	return cost, err
}

// A discarding recorder asks for the same populations as another, and ignores them.
type discarding struct{ Recorder }

func (discarding) Record(int64, plane.Count) error { return nil }
