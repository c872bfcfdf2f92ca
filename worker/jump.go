package worker

import "context"

// mostTabled is the longest period whose populations are kept: 16 MiB of them.
const mostTabled = 1 << 21

// jump takes a torus that is in a cycle to a generation, passing over whole
// periods. It stops only for the periods in which the census wants something.
func (p *Pool) jump(ctx context.Context, to int64) error {
	period, census, table := p.watcher.period, p.options.Census, &p.table
	for {
		now, horizon := p.grid.Generation(), to
		if census != nil {
			if next := census.Next(now); next > now && next <= to {
				horizon = next - 1
			}
		}
		now += (horizon - now) / period * period
		p.grid.SteppedTo(now)
		var err error
		switch {
		case to-now < period:
			return p.advance(ctx, to, census)
		case period > mostTabled:
			err = p.advance(ctx, now+period, census)
		case int64(len(table.populations)) < period:
			*table = populationTable{start: now + 1, populations: make([]int64, 0, period), census: census}
			err = p.advance(ctx, now+period, table)
		default:
			err = p.recite(ctx, table)
		}
		if err != nil {
			*table = populationTable{} // ranks may have filled it to different lengths
			return err
		}
	}
}

// recite passes over one period, answering the census from the table.
func (p *Pool) recite(ctx context.Context, table *populationTable) error {
	if err := p.engine.agreeOnError(ctx.Err()); err != nil {
		return err
	}
	period, last := p.watcher.period, p.grid.Generation()
	end := last + period
	var err error
	for last < end && err == nil {
		next := table.census.Next(last)
		if next <= last || next > end {
			break
		}
		err, last = table.census.Record(next, table.populations[(next-table.start)%period]), next
	}
	p.grid.SteppedTo(end)
	p.publish()
	return p.engine.agreeOnError(err)
}

// A populationTable holds the population at every phase of a cycle. While it is
// being filled it stands in for the user's census, and passes on what that wants.
type populationTable struct {
	start       int64
	populations []int64
	census      Census
}

func (t *populationTable) Next(after int64) int64 { return after + 1 }

func (t *populationTable) Record(generation, population int64) error {
	t.populations = append(t.populations, population)
	if t.census.Next(generation-1) == generation {
		return t.census.Record(generation, population)
	}
	return nil
}
