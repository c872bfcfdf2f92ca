package job

import (
	"context"
	"os"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/tile"
)

// statistics takes the pool's populations to the --stats file. Without that
// flag it is nil, and its unexported methods do nothing.
type statistics struct {
	stats.Schedule
	ranks    comm.Comm
	writer   *stats.Writer // nil on every rank but the first
	device   vfs.File      // under the writer, if that is on a pipe or the like
	isStream bool
	stop     context.CancelCauseFunc
}

func openStatistics(env Env, plan rundir.Plan, start start, stop context.CancelCauseFunc) (*statistics, error) {
	path := plan.Stats
	if path == "" {
		return nil, nil
	}
	spacing := stats.Spacing{Every: plan.StatsEvery, PerDecade: plan.StatsPerDecade}
	s := &statistics{Schedule: spacing.Schedule(), ranks: env.Comm, isStream: isStream(env.FS, path), stop: stop}
	run := stats.Run{
		Cells:    area(start.torus),
		Schedule: s.Schedule,
		First:    stats.Row{Generation: start.origin.Generation, Population: start.origin.Population},
		Now:      rowOf(start.torus),
	}
	return s, comm.OnFirstRank(env.Comm, func() (err error) {
		switch {
		case path == gridfile.Standard:
			s.writer = stats.NewStream(env.Stdout, "standard output", run)
		case s.isStream:
			if s.device, err = env.FS.OpenFile(path, os.O_WRONLY); err == nil {
				s.writer = stats.NewStream(s.device, path, run)
			}
		default:
			var incomplete bool
			if s.writer, incomplete, err = stats.Open(env.FS, path, run); incomplete {
				env.Line.Notef("warning: %s lacks some rows before generation %d, which are not computed again", path, run.Now.Generation)
			}
		}
		return err
	})
}

// rowOf is collective.
func rowOf(t *tile.Torus) stats.Row {
	return stats.Row{Generation: t.Generation(), Population: t.Population()}
}

// Record implements [worker.Census]. It ends the run through its context
// rather than with an error, which the other ranks would not hear of.
func (s *statistics) Record(generation, population int64) error {
	if s.writer != nil {
		if err := s.writer.Add(stats.Row{Generation: generation, Population: population}); err != nil {
			s.stop(err)
		}
	}
	return nil
}

// sync makes the rows durable, as they must be before a snapshot is.
func (s *statistics) sync() error {
	if s == nil {
		return nil
	}
	return comm.OnFirstRank(s.ranks, func() error {
		err := s.writer.Sync()
		switch {
		case s.isStream:
			return nil // no later command will build on it; end reports the error
		case s.writer.Broken():
			s.stop(err)
		}
		return err
	})
}

// end makes the torus's present generation the last row.
func (s *statistics) end(t *tile.Torus, status Status) error {
	if s == nil {
		return nil
	}
	row := rowOf(t)
	return comm.OnFirstRank(s.ranks, func() error {
		if status == Stable {
			if err := s.writer.TakeBack(row.Generation); err != nil {
				return err
			}
		}
		return s.writer.End(row)
	})
}

func (s *statistics) close() {
	if s != nil && s.writer != nil {
		s.writer.Close()
	}
	if s != nil && s.device != nil {
		s.device.Close()
	}
}
