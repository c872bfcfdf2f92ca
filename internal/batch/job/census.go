package job

import (
	"context"
	"os"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A census takes the pool's populations to the statistics file.
type census struct {
	stats.Schedule
	writer *stats.Writer // nil on every rank but the first
	device vfs.File      // under the writer, if that is on a pipe or the like
	stop   context.CancelCauseFunc
}

func newCensus(plan rundir.Plan, stop context.CancelCauseFunc) *census {
	return &census{Schedule: stats.Spacing{Every: plan.StatsEvery, PerDecade: plan.StatsPerDecade}.Schedule(), stop: stop}
}

// Record ends the run through its context rather than with an error, which
// the other ranks would not hear of.
func (c *census) Record(generation, population int64) error {
	if c.writer != nil {
		if err := c.writer.Add(stats.Row{Generation: generation, Population: population}); err != nil {
			c.stop(err)
		}
	}
	return nil
}

func (c *census) close() {
	if c.writer != nil {
		c.writer.Close()
	}
	if c.device != nil {
		c.device.Close()
	}
}

func (j *job) isStream(path string) bool {
	if path == "" || path == gridfile.Standard {
		return path != ""
	}
	info, err := j.FS.Stat(path)
	return err == nil && atomicfile.IsStream(info)
}

// now is collective.
func (j *job) now() stats.Row {
	return stats.Row{Generation: j.torus.Generation(), Population: j.torus.Population()}
}

func (j *job) openStats() error {
	if j.census == nil {
		return nil
	}
	c, path := j.census, j.plan.Stats
	run := stats.Run{
		Cells:    j.cells(),
		Schedule: c.Schedule,
		First:    stats.Row{Generation: j.origin.Generation, Population: j.origin.Population},
		Now:      j.now(),
	}
	return comm.OnFirstRank(j.Comm, func() (err error) {
		switch {
		case path == gridfile.Standard:
			c.writer = stats.NewStream(j.Stdout, "standard output", run)
		case j.isStream(path):
			if c.device, err = j.FS.OpenFile(path, os.O_WRONLY); err == nil {
				c.writer = stats.NewStream(c.device, path, run)
			}
		default:
			var incomplete bool
			if c.writer, incomplete, err = stats.Open(j.FS, path, run); incomplete {
				j.Line.Notef("warning: %s lacks some rows before generation %d, which are not computed again", path, run.Now.Generation)
			}
		}
		return err
	})
}

// syncStats makes the rows durable, as they must be before a snapshot is.
func (j *job) syncStats() error {
	if j.census == nil {
		return nil
	}
	return comm.OnFirstRank(j.Comm, func() error {
		err := j.census.writer.Sync()
		switch {
		case j.isStream(j.plan.Stats):
			return nil // no later leg will build on it; endStats reports the error
		case j.census.writer.Broken():
			j.stop(err)
		}
		return err
	})
}

// endStats makes the torus's present generation the last row.
func (j *job) endStats(status Status) error {
	if j.census == nil {
		return nil
	}
	row := j.now()
	return comm.OnFirstRank(j.Comm, func() error {
		if status == Stable {
			if err := j.census.writer.TakeBack(row.Generation); err != nil {
				return err
			}
		}
		return j.census.writer.End(row)
	})
}

func (j *job) cells() float64 { return float64(j.origin.Width) * float64(j.origin.Height) }
