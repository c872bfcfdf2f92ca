package job

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// findOrigin learns where the run began, and makes a torus of its size. That
// holds the first cells, unless they would have to be made only to be replaced
// by a snapshot's.
func (j *job) findOrigin() (err error) {
	start, stored := j.request.Start, j.stored()
	switch {
	case start == nil && stored == nil:
		return fmt.Errorf("%s %w", j.request.Dir, rundir.ErrNoRun)
	case start == nil:
		j.origin = stored.Origin
	case start.Soup != nil:
		j.origin = rundir.Origin{Width: start.Source.Size.Width, Height: start.Source.Size.Height, Rule: tile.Life().String(), Soup: start.Soup}
		if start.Source.Rule != nil {
			j.origin.Rule = start.Source.Rule.String()
		}
	default:
		if err := j.readInput(start.Source); err != nil {
			return err
		}
	}
	if stored != nil {
		if differences := stored.Origin.Differences(j.origin); len(differences) > 0 {
			return exit.Inputf("%s holds another run, which has %s; choose another --dir, or go on with that run: %s",
				j.folder.Dir(), strings.Join(differences, ", and "), j.resumeCommand())
		}
		j.origin = stored.Origin
	}
	if j.torus != nil {
		return nil
	}
	grid, err := cells.New(j.origin.Width, j.origin.Height, j.Comm)
	j.torus = (*tile.Torus)(grid)
	if err = comm.FirstError(j.Comm, err); err != nil || stored != nil {
		return err
	}
	return j.loadOrigin(j.torus)
}

func (j *job) readInput(source gridfile.Source) (err error) {
	source.To, source.Stepped, source.Comm = j.plan.To, true, j.Comm
	source.Note = func(message string) { j.Line.Notef("%s", message) }
	if stored := j.stored(); stored != nil && stored.Origin.PlaneUntil != nil {
		// A later --to extends the run on the torus that the first one chose.
		source.To, source.Note = stored.Origin.PlaneUntil, nil
	}
	if j.input, err = gridfile.Open(source); err != nil {
		return err
	}
	if j.input.IsSnapshot() {
		// Its header is enough to refuse the target, before a large grid is read.
		if facts, err := j.input.Describe(); err != nil {
			return err
		} else if err := j.checkTarget(facts.Generation); err != nil {
			return err
		}
	}
	t, facts, err := j.input.Load()
	if err != nil {
		return err
	}
	j.torus = t
	j.origin = rundir.Origin{
		Width: t.Width(), Height: t.Height(), Rule: t.Rule().String(), Generation: t.Generation(),
		Population: t.Population(), Digest: t.Digest(), File: source.Path,
	}
	if facts.Sizing == pattern.SizedForPlane {
		j.origin.PlaneUntil = source.To
	}
	return comm.OnFirstRank(j.Comm, func() error {
		// Of a run's folder, only now is the file known.
		return cmp.Or(gridfile.CheckNotInput(j.plan.Out, facts.File), gridfile.CheckNotInput(j.plan.Stats, facts.File))
	})
}

// hasOrigin reports whether the run's first cells can be had again.
func (j *job) hasOrigin() bool { return j.origin.Soup != nil || j.input != nil }

// loadOrigin puts the run's first cells in t.
func (j *job) loadOrigin(t *tile.Torus) error {
	rule, err := tile.ParseRule(j.origin.Rule)
	if err != nil {
		return exit.Input(err)
	}
	if soup := j.origin.Soup; soup != nil {
		if err := t.FillSoup(soup.Density, soup.Seed); err != nil {
			return exit.Input(err)
		}
		j.origin.Population = t.Population()
	} else if err := j.input.Reload(t); err != nil {
		return err
	} else if t.Digest() != j.origin.Digest {
		return exit.Inputf("%s has changed since the run read it", j.origin.File)
	}
	t.SetRule(rule)
	t.SetGeneration(j.origin.Generation)
	return nil
}

// rewindTo returns a way to load a generation again, which is the origin's or
// a snapshot's. It spares the pool from keeping a copy of a large torus.
func (j *job) rewindTo(generation int64) func(*tile.Torus) error {
	return func(t *tile.Torus) error {
		if generation != j.origin.Generation || !j.hasOrigin() {
			return j.folder.Restore(generation, t)
		}
		err := j.loadOrigin(t)
		if err != nil && j.folder != nil && j.folder.Restore(generation, t) == nil {
			return nil
		}
		return err
	}
}
