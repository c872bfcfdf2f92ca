package job

import (
	"context"

	"github.com/lifebatch/lifebatch/internal/batch/stats"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/outfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// statistics takes the engine's populations to the --stats file. Without that
// flag it is nil, and its unexported methods do nothing.
type statistics struct {
	stats.Schedule
	ranks  comm.Comm
	stop   context.CancelCauseFunc
	notef  func(format string, args ...any)
	dest   outfile.Dest
	writer *stats.Writer // nil on every rank but the first

	columns stats.Columns
	target  int64
	latest  stats.Row // with the columns, the last generation whose step was counted

	// continued is set if the file is the one that the folder's settings name.
	continued bool
}

func newStatistics(stop context.CancelCauseFunc, env Env, plan rundir.Plan) *statistics {
	if plan.Stats == "" {
		return nil
	}
	spacing := stats.Spacing{Every: plan.StatsEvery, PerDecade: plan.StatsPerDecade}
	return &statistics{Schedule: spacing.Schedule(), ranks: env.Comm, stop: stop, notef: env.Line.Notef, dest: env.dest(plan.Stats),
		columns: stats.Columns(plan.StatsColumns), target: plan.Target()}
}

// open makes the file go on from the start, and so may change it.
func (s *statistics) open(ctx context.Context, env Env, start start, folder *rundir.Folder) error {
	if s == nil {
		return nil
	}
	path := s.dest.Path
	run := stats.Run{
		Cells:    start.world.area(),
		Schedule: s.Schedule,
		First:    stats.Row{Generation: start.origin.Generation, Population: start.origin.Population},
		Now:      rowOf(start.world),
		Target:   s.target,
		Columns:  s.columns,
	}
	if run.Now.Generation == run.First.Generation {
		run.Now.Extra = s.columns.Format(plane.Count{}, plane.Count{})
	}
	s.latest = run.Now
	if stored := folder.Settings(); stored != nil && stored.Plan.Stats != "" && vfs.SameFile(env.FS, stored.Plan.Stats, path) {
		s.continued, run.Own = true, &stats.Span{After: stored.StatsShared, Through: stored.LastStatsRow()}
	}
	return comm.OnFirstRank(env.Comm, func() (err error) {
		if s.dest.IsStream() {
			s.writer = stats.NewStream(s.dest.OpenStream(ctx), s.dest.String(), run)
			return nil
		}
		if s.continued && start.origin.IsPlane() {
			err = stats.Rescale(env.FS, path, run)
		}
		if err == nil {
			s.writer, err = stats.Open(env.FS, path, run, env.Line.Notef)
		}
		return err
	})
}

// isFile reports whether there are rows that a later command can continue.
func (s *statistics) isFile() bool { return s != nil && !s.dest.IsStream() }

// shared is [stats.Writer.Shared] on the first rank, which alone writes settings.
func (s *statistics) shared() int64 {
	if s == nil || s.writer == nil {
		return 0
	}
	return s.writer.Shared()
}

// rowOf is collective.
func rowOf(w world) stats.Row {
	return stats.Row{Generation: w.Generation(), Population: w.population()}
}

// Record implements [universe.Recorder]. It ends the run through its context
// rather than with an error, which the other ranks would not hear of.
func (s *statistics) Record(generation int64, population plane.Count) error {
	s.add(stats.Row{Generation: generation, Population: population})
	return nil
}

// recordChanges is Record for a file with more columns. The target's row cannot wait
// for the end: once that generation is saved, no later command could count its step.
func (s *statistics) recordChanges(generation int64, c changes) {
	s.latest = stats.Row{Generation: generation, Population: c.population, Extra: s.columns.Format(c.births, c.deaths)}
	if s.Next(generation-1) == generation || generation == s.target {
		s.add(s.latest)
	}
}

func (s *statistics) add(row stats.Row) {
	if s.writer != nil {
		if err := s.writer.Add(row); err != nil {
			s.stop(err)
		}
	}
}

// sync makes a file's rows durable, as they must be before a snapshot is. No
// snapshot waits for a stream.
func (s *statistics) sync() error {
	if s == nil {
		return nil
	}
	return comm.OnFirstRank(s.ranks, func() error {
		if s.dest.IsStream() {
			return nil
		}
		err := s.writer.Sync()
		if s.writer.Broken() {
			s.stop(err)
		}
		return err
	})
}

// end makes the world's present generation the last row.
func (s *statistics) end(w world, status Status) error {
	if s == nil {
		return nil
	}
	row := rowOf(w)
	if row.Generation == s.latest.Generation {
		row.Extra = s.latest.Extra
	}
	return comm.OnFirstRank(s.ranks, func() error {
		if status == Stable {
			if err := s.writer.TakeBack(row.Generation); err != nil {
				return err
			}
			if s.columns != "" && row.Extra == "" && !s.writer.Reaches(row.Generation) {
				s.notef("%v has no row for generation %d, since the grid was found to have settled there only after that step; a new run with --to %[2]d would have one", s.dest, row.Generation)
			}
		}
		return s.writer.End(row)
	})
}

func (s *statistics) close() {
	if s != nil && s.writer != nil {
		s.writer.Close()
	}
}
