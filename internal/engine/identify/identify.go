// Package identify says what a pattern does on the infinite plane.
//
// It stops to look at ever later generations, each twice as far on as the last,
// and records the population for the half of the way that leads up to each.
//
//   - If the cells are objects that can be proved never to meet, or if they all recur
//     together, the pattern has settled. Once true that stays true, so bisection
//     finds the first generation at which it is.
//   - If the population has risen by the same amount in every period, through two
//     looks, and is as that predicts at the doublings from there to the limit, the
//     pattern is said to grow. That is only observed: something may yet stop it.
package identify

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/engine/universe"
	"github.com/lifebatch/lifebatch/internal/grid/census"
	"github.com/lifebatch/lifebatch/internal/grid/object"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
)

// A Kind is what a pattern does.
type Kind string

const (
	StillLife  Kind = "still-life"
	Oscillator Kind = "oscillator"
	Spaceship  Kind = "spaceship"
	Settles    Kind = "settles"
	Dies       Kind = "dies"
	Grows      Kind = "grows"
	Unknown    Kind = "unknown"
)

// A Fate is an answer. Only the fields that apply to its kind are set.
type Fate struct {
	Kind       Kind         `json:"kind"`
	Proved     bool         `json:"proved"` // for ever, and not only observed
	Period     int          `json:"period,omitzero"`
	DX         *int64       `json:"dx,omitzero"`
	DY         *int64       `json:"dy,omitzero"`
	Apgcode    string       `json:"apgcode,omitzero"`
	SettledAt  *int64       `json:"settled_at,omitzero"`
	Generation int64        `json:"generation"` // where it settled, or else the last that was seen
	Population plane.Count  `json:"population"` // then
	Growth     int64        `json:"growth,omitzero"`
	Objects    []census.Row `json:"objects,omitzero"`
}

const (
	firstLook = 64 // generations on

	// With no limit given, a pattern is unknown after so many generations, once it has
	// gained so many cells, or once its cells times its generations are so many. None
	// of these is a time, so the answer is the same on any machine.
	usualSteps, usualGain, usualWork = 1 << 20, 1 << 20, 1 << 34
)

// ErrTooManyCells says that a pattern was seen with more than [Options.MostCells].
var ErrTooManyCells = errors.New("the pattern has too many cells")

// Options adjust [Identify].
type Options struct {
	To        *int64                 // the limit, or nil for the usual one
	MostCells int64                  // if not 0, a larger population ends the work with [ErrTooManyCells]
	Hasty     bool                   // for one of many soups: look less hard for long periods
	Engine    universe.Options       // whose Recorder is not used
	Reached   func(generation int64) // if not nil, is called after each look that does not end the work
}

// An inquiry is the work on one pattern.
type inquiry struct {
	options  Options
	limit    int64
	universe *universe.Universe
	finder   *object.Finder
	stepper  *object.Stepper
	series   series
	looks    []plane.Plane // from the start on
}

// Identify steps a pattern until it knows its fate, or to the limit.
func Identify(ctx context.Context, start plane.Plane, options Options) (Fate, error) {
	limit := *cmp.Or(options.To, new(start.Generation+min(usualSteps, math.MaxInt64-start.Generation)))
	if limit < start.Generation {
		return Fate{}, exit.Inputf("--to %d is before the pattern's own generation, %d", limit, start.Generation)
	}
	finder, err := object.NewFinder(start.Rule)
	if err != nil {
		return Fate{}, err
	}
	q := &inquiry{options: options, limit: limit, finder: finder, stepper: object.NewStepper(start.Rule.Table()), looks: []plane.Plane{start}}
	q.series.mostCells = options.MostCells
	options.Engine.Recorder = &q.series
	if q.universe, err = universe.New(start, options.Engine); err != nil {
		return Fate{}, err
	}
	defer q.universe.Close()

	var earlier trend
	var growthEndsBy int64 // a trend that is seen before this generation is known not to last
	for steps := uint64(firstLook); ; steps *= 2 {
		now, seen, err := q.look(ctx, start.Generation+int64(min(steps, uint64(limit-start.Generation))))
		if err != nil {
			return Fate{}, err
		}
		isLast := now.Generation == limit || options.To == nil && hasHadEnough(start, now)
		if fate, settled, err := q.settle(ctx, now, seen, isLast); settled || err != nil {
			return fate, err
		}
		if seen.growth > 0 && now.Generation >= growthEndsBy && (isLast || steps >= leastGrowthSteps && seen.continues(earlier)) {
			var fate Fate
			if fate, growthEndsBy, err = q.testGrowth(ctx, now, seen); growthEndsBy == 0 {
				return fate, err
			}
		}
		if isLast {
			return Fate{Kind: Unknown, Generation: now.Generation, Population: now.Population()}, nil
		}
		earlier = seen
		q.report(now.Generation)
	}
}

func (q *inquiry) report(generation int64) {
	if q.options.Reached != nil {
		q.options.Reached(generation)
	}
}

// hasHadEnough reports whether a pattern is too large to be followed further with no limit given.
func hasHadEnough(start, now plane.Plane) bool {
	population := now.Population().Float64()
	return population-start.Population().Float64() >= usualGain || population*float64(now.Generation-start.Generation) >= usualWork
}

// look steps on from the last look to a generation, and finds the trend of the way there.
func (q *inquiry) look(ctx context.Context, generation int64) (plane.Plane, trend, error) {
	last := q.looks[len(q.looks)-1]
	length := int64(longestSeries)
	if q.options.Hasty {
		length = hastySeries
	}
	q.series.want(max(last.Generation, generation-length), generation)
	now, err := q.run(ctx, last, generation)
	if err != nil {
		return plane.Plane{}, trend{}, err
	}
	seen := q.series.trend()
	q.series.want(0, 0)
	q.looks = append(q.looks, now)
	return now, seen, q.series.check(now.Population())
}

// run returns a later generation of a pattern.
func (q *inquiry) run(ctx context.Context, from plane.Plane, to int64) (plane.Plane, error) {
	if q.universe.Generation() != from.Generation {
		if err := q.universe.Load(ctx, from); err != nil {
			return plane.Plane{}, err
		}
	}
	if err := q.universe.Run(ctx, to); err != nil {
		return plane.Plane{}, err
	}
	return q.universe.Plane()
}
