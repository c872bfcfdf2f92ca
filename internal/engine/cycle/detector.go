package cycle

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"

	"github.com/lifebatch/lifebatch/internal/engine"
	"github.com/lifebatch/lifebatch/internal/engine/checkpoint"
)

// A detector finds out that the whole torus repeats. A fingerprint that comes
// back suggests a period. The detector then copies the cells, lets that many
// generations go by, and compares.
type detector struct {
	engine        *engine.Engine
	options       Options
	history       history
	sample        sample // what each entry of the history has a hash of, if not empty
	start         int64  // the generation at which it began
	firstInterval int64  // between fingerprints, while the run is young
	passes        int
	lastSkipping  int64    // the length of the last pass, if the engine was skipping
	random        rand.PCG // alike on all ranks

	candidate       *checkpoint.Checkpoint
	candidatePeriod int64
	outOfRoom       bool // for a candidate, so that only an idle pass can prove a repeat

	period      int64 // a proven multiple of the period, or 0
	inCycle     int64 // a generation that seems to be in the cycle
	beforeCycle int64 // an earlier one that is probably not
}

// leastInterval is the generations between fingerprints of a young, dense torus.
const leastInterval = 128

func newDetector(e *engine.Engine, options Options) *detector {
	grid := e.Grid()
	// A short history is quicker to set up, which matters to a tiny torus.
	capacity := int(min(max(int64(grid.Width())*int64(grid.Height())/256, 256), 1<<15))
	d := &detector{engine: e, options: options, history: newHistory(capacity, leastInterval), start: grid.Generation(), firstInterval: leastInterval}
	if options.UntilStable {
		d.sample = sampleOf(grid)
	} else if e.MaySkip() {
		d.firstInterval *= 4 // such a torus nearly always turns sparse before it repeats
	}
	return d
}

// untilFingerprint returns the generations from a given one to the next at which a
// fingerprint is taken, if the engine is not quiet.
//
// The interval is a power of two that grows with the run, since a fingerprint
// costs several generations and a chaotic torus should not keep paying. It
// meets a period only at their least common multiple, so an older run also looks
// at an odd interval, which soon lines up with some entry of the history.
func (d *detector) untilFingerprint(generation int64) int64 {
	const mostInterval, oddFromAge = 1024, 16384
	age := generation - d.start
	interval := min(max(d.firstInterval, int64(1)<<bits.Len64(uint64(age)/128)), mostInterval)
	until := interval - generation%interval
	if age >= oddFromAge {
		until = min(until, interval-1-generation%(interval-1))
	}
	return until
}

// longestPass returns the most generations that the next pass may take.
func (d *detector) longestPass(now, to int64) int64 {
	const evenPasses, mostStrides = 16, 14
	d.passes++
	switch {
	case d.candidate != nil:
		return min(to-now, max(1, d.candidatePeriod-(now-d.candidate.Generation)))
	case d.engine.Quiet() && d.passes%evenPasses == 0:
		// Passes of one length too would meet a period only at a common multiple.
		return min(to-now, engine.Stride*int64(1+d.random.Uint64()%mostStrides))
	}
	return to - now
}

// pass takes one pass toward a generation, and looks for a repeat after it.
func (d *detector) pass(ctx context.Context, to int64, recorder engine.Recorder) error {
	now := d.engine.Grid().Generation()
	outcome, err := d.engine.Pass(ctx, engine.Request{Most: d.longestPass(now, to), Recorder: recorder, FingerprintAfter: d.untilFingerprint(now)})
	last := d.lastSkipping
	if d.lastSkipping = 0; d.engine.Skipping() {
		d.lastSkipping = outcome.Generations
	}
	switch {
	case err != nil:
	case outcome.Idle:
		d.period, d.inCycle, d.beforeCycle = outcome.Generations, now, now-outcome.Generations
		if outcome.Generations != last {
			// The pass before could not have shown it, so the cycle may be older.
			d.beforeCycle = d.history.before(d.beforeCycle) - leastInterval
		}
	case d.candidateReturned():
	case outcome.HasFingerprint:
		err = d.lookUp(ctx, outcome.Fingerprint)
	}
	return err
}

// candidateReturned compares the cells with the candidate, once its period is over.
func (d *detector) candidateReturned() bool {
	candidate, now := d.candidate, d.engine.Grid().Generation()
	if candidate == nil || now-candidate.Generation < d.candidatePeriod {
		return false
	}
	d.candidate = nil
	if d.engine.Matches(candidate) {
		d.period = now - candidate.Generation
	}
	return d.period > 0
}

// lookUp takes the cells as a candidate, if their fingerprint has been seen before.
func (d *detector) lookUp(ctx context.Context, fingerprint uint64) (err error) {
	first, seen := d.history.firstAt[fingerprint]
	d.remember(fingerprint)
	if !seen || d.candidate != nil || d.outOfRoom {
		return nil
	}
	d.candidatePeriod, d.inCycle, d.beforeCycle = d.engine.Grid().Generation()-first, first, d.history.before(first)
	d.candidate, err = d.engine.Checkpoint(ctx)
	d.outOfRoom = errors.Is(err, checkpoint.ErrNoRoom)
	if !d.outOfRoom || d.options.UntilStable {
		return err
	}
	if d.options.NoRoom != nil {
		d.options.NoRoom()
	}
	return nil // jumping is a saving, not a need
}

// remember offers the present generation to the history.
func (d *detector) remember(fingerprint uint64) {
	grid := d.engine.Grid()
	if kept := d.history.add(fingerprint, grid.Generation()); kept != nil && !d.sample.Empty() {
		d.engine.Sync()
		kept.sampleHash = d.sample.hash(grid)
	}
}
