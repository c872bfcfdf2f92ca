package cycle

import (
	"context"
	"math"
	"slices"

	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/engine"
)

// jump takes a torus that is in a cycle to a generation, passing over whole
// periods. If the recorder wants populations on the way, it steps through one
// period to learn them.
func (r *Runner) jump(ctx context.Context, to int64) (err error) {
	period, recorder, table := r.detector.period, r.options.Recorder, &r.table
	for err == nil && r.grid.Generation() < to {
		if table.isFilling(r.grid.Generation()) {
			err = r.fillTable(ctx, to)
			continue
		}
		now := r.passOverUnwanted(to)
		switch {
		case to-now < period:
			err = r.engine.Advance(ctx, to, recorder)
		case table.answers(now + period):
			err = r.replayPopulations(ctx)
		default:
			*table = newPopulationTable(recorder, now, period)
		}
	}
	return err
}

// passOverUnwanted goes ahead by as many periods as hold nothing for the recorder.
func (r *Runner) passOverUnwanted(to int64) int64 {
	now, period := r.grid.Generation(), r.detector.period
	if recorder := r.options.Recorder; recorder != nil {
		if next := recorder.Next(now); next > now && next <= to {
			to = next - 1
		}
	}
	r.grid.SteppedTo(now + (to-now)/period*period)
	return r.grid.Generation()
}

// fillTable may be stopped and taken up again, since a period can outlast the
// time between snapshots.
func (r *Runner) fillTable(ctx context.Context, to int64) error {
	table := &r.table
	err := r.engine.Advance(ctx, min(to, table.start+table.period), table)
	table.reached = r.grid.Generation()
	if err != nil && comm.Any(r.grid.Comm(), table.failed) {
		*table = populationTable{} // ranks may have filled it to different lengths
	}
	return err
}

// replayPopulations passes over one period, answering the recorder from the table.
func (r *Runner) replayPopulations(ctx context.Context) (err error) {
	if err := r.engine.Stopped(ctx); err != nil {
		return err
	}
	table, last := &r.table, r.grid.Generation()
	end := last + table.period
	for last < end && err == nil {
		next := table.recorder.Next(last)
		if next <= last || next > end {
			break
		}
		err, last = table.recorder.Record(next, table.populationAt(next)), next
	}
	r.grid.SteppedTo(end)
	r.engine.Publish()
	return r.engine.Agree(ctx, err)
}

// mostTabled bounds a table to 16 MiB. It is a variable so that tests reach it
// with short periods.
var mostTabled int64 = 1 << 21

// A populationTable holds the population at every phase of a cycle or, if those
// are too many, at the phases of the next generations that are wanted. While it
// is being filled it stands in for the user's recorder, and passes on what that wants.
type populationTable struct {
	recorder      engine.Recorder
	start, period int64
	phases        []int64 // rising, from 1 to period; nil for all
	through       int64   // the last generation whose phase was considered
	populations   []int64
	reached       int64 // the generation up to which it is filled
	failed        bool  // the user's recorder has returned an error
}

func newPopulationTable(recorder engine.Recorder, start, period int64) populationTable {
	t := populationTable{recorder: recorder, start: start, period: period, reached: start, through: math.MaxInt64}
	if period <= mostTabled {
		t.populations = make([]int64, 0, period)
		return t
	}
	for last := start; ; {
		next := recorder.Next(last)
		if next <= last {
			break
		} else if int64(len(t.phases)) == mostTabled/2 {
			t.through = last
			break
		}
		t.phases, last = append(t.phases, t.phaseOf(next)), next
	}
	slices.Sort(t.phases)
	t.phases = slices.Compact(t.phases)
	return t
}

func (t *populationTable) phaseOf(generation int64) int64 { return (generation-t.start-1)%t.period + 1 }

func (t *populationTable) isFull() bool { return t.period > 0 && t.reached-t.start == t.period }

func (t *populationTable) isFilling(now int64) bool {
	return t.period > 0 && t.reached == now && !t.isFull()
}

// answers reports whether the table has all that is wanted up to a generation.
func (t *populationTable) answers(generation int64) bool {
	return t.isFull() && generation <= t.through
}

func (t *populationTable) populationAt(generation int64) int64 {
	if t.phases == nil {
		return t.populations[t.phaseOf(generation)-1]
	}
	i, _ := slices.BinarySearch(t.phases, t.phaseOf(generation))
	return t.populations[i]
}

func (t *populationTable) Next(after int64) int64 {
	if t.phases == nil {
		return after + 1
	}
	next := t.recorder.Next(after)
	if i, _ := slices.BinarySearch(t.phases, after-t.start+1); i < len(t.phases) && (next <= after || t.start+t.phases[i] < next) {
		return t.start + t.phases[i]
	}
	return next
}

func (t *populationTable) Record(generation, population int64) (err error) {
	if filled := len(t.populations); t.phases == nil || filled < len(t.phases) && t.phases[filled] == generation-t.start {
		t.populations = append(t.populations, population)
	}
	if t.recorder.Next(generation-1) == generation {
		err = t.recorder.Record(generation, population)
	}
	t.failed = t.failed || err != nil
	return err
}
