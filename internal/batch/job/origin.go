package job

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// An origin is the run's first generation, and the means to load it again.
type origin struct {
	rundir.Origin
	input *gridfile.Input // nil unless this command names a file
}

// openInput opens the file that the command names. It returns nil if there is none.
func openInput(ctx context.Context, env Env, requested *Start) (*gridfile.Input, error) {
	if requested == nil || requested.Soup != nil {
		return nil, nil
	}
	source := requested.Source
	source.Stepped, source.Comm = true, env.Comm
	source.Note = func(message string) { env.Line.Notef("%s", message) }
	if env.Comm.Size() > 1 || !isPipe(env.FS, source) {
		return gridfile.Open(source)
	}

	// Open reads all of a pipe, which may never end. A stop leaves it behind.
	var input *gridfile.Input
	opened := make(chan error, 1)
	go func() {
		var err error
		input, err = gridfile.Open(source)
		opened <- err
	}()
	select {
	case err := <-opened:
		return input, err
	case <-ctx.Done():
		return nil, fmt.Errorf("stopped by %w while waiting for the input; nothing was run", context.Cause(ctx))
	}
}

// isPipe reports whether reading a source may wait for another program or a person.
func isPipe(fsys vfs.FS, source gridfile.Source) bool {
	stat := func() (fs.FileInfo, error) { return fsys.Stat(source.Path) }
	if stdin, ok := source.Stdin.(*os.File); ok && source.Path == gridfile.Standard {
		stat = stdin.Stat
	}
	info, err := stat()
	return err == nil && atomicfile.IsStream(info)
}

// targetAfter returns the generation that is so many steps past the input's
// own, or past a soup's.
func targetAfter(steps int64, input *gridfile.Input) (*int64, error) {
	if input == nil {
		return &steps, nil
	}
	generation, err := input.Generation()
	if err != nil {
		return nil, err
	}
	if steps > math.MaxInt64-generation {
		return nil, exit.Inputf("--steps %d from generation %d goes past the last there is, %d", steps, generation, int64(math.MaxInt64))
	}
	return new(generation + steps), nil
}

// openOrigin learns where the run began, and makes a torus of its size. The
// torus holds the first generation if the run is new or a file had to be read.
// Otherwise it is empty, since a snapshot is about to fill it.
func openOrigin(env Env, requested *Start, input *gridfile.Input, plan rundir.Plan, folder *rundir.Folder) (o *origin, t *tile.Torus, err error) {
	stored := folder.Settings()
	switch {
	case requested == nil && stored == nil:
		return nil, nil, fmt.Errorf("%s %w", folder.Dir(), rundir.ErrNoRun)
	case requested == nil:
		o = &origin{Origin: stored.Origin}
	case requested.Soup != nil:
		if o, err = soupOrigin(*requested); err != nil {
			return nil, nil, err
		}
	default:
		if o, t, err = readOrigin(input, requested.Source.Path, plan, stored); err != nil {
			return nil, nil, err
		}
	}
	if stored != nil {
		if differences := stored.Origin.Differences(o.Origin); len(differences) > 0 {
			return nil, nil, exit.Inputf("%s holds another run, which has %s; choose another --dir, or go on with that run: %s",
				folder.Dir(), strings.Join(differences, ", and "), resumeCommand(folder.Dir()))
		}
		o.Origin = stored.Origin
	}
	if t != nil {
		return o, t, nil
	}
	grid, err := cells.New(o.Width, o.Height, env.Comm)
	if err == nil && o.Topology != "" {
		err = (*tile.Torus)(grid).SetEdges(o.Topology)
	}
	if err := comm.FirstError(env.Comm, err); err != nil {
		return nil, nil, err
	}
	if t = (*tile.Torus)(grid); stored == nil {
		if err := o.load(t); err != nil {
			return nil, nil, err
		}
		o.Population = t.Population()
	}
	return o, t, nil
}

func soupOrigin(requested Start) (*origin, error) {
	size, rule := requested.Source.Size, cmp.Or(requested.Source.Rule, new(tile.Life()))
	topology, err := requested.Source.Topology(edge.Plain)
	if err == nil && topology != edge.Plain {
		err = topology.Check(size.Width, size.Height, 1) // else its suffix would not say what it is
	}
	return &origin{Origin: rundir.Origin{
		Width: size.Width, Height: size.Height, Rule: rule.String(), Soup: requested.Soup,
		Topology: golly.SuffixUnlessPlain(topology, size.Width, size.Height),
	}}, err
}

// readOrigin reads the file that the command names.
func readOrigin(input *gridfile.Input, path string, plan rundir.Plan, stored *rundir.Settings) (*origin, *tile.Torus, error) {
	planeUntil := plan.To
	if stored != nil && stored.Origin.PlaneUntil != nil {
		// A later --to extends the run on the torus that the first one chose.
		planeUntil = stored.Origin.PlaneUntil
		input.Silence()
	}
	input.SetTarget(planeUntil)
	if input.IsSnapshot() {
		// Its header is enough to refuse the target, before a large grid is read.
		if facts, err := input.Describe(); err != nil {
			return nil, nil, err
		} else if err := checkTarget(plan, facts.Generation); err != nil {
			return nil, nil, err
		}
	}
	t, facts, err := input.Load()
	if err != nil {
		return nil, nil, err
	}
	o := &origin{input: input, Origin: rundir.Origin{
		Width: t.Width(), Height: t.Height(), Rule: t.Rule().String(), Topology: facts.Edges, Generation: t.Generation(),
		Population: t.Population(), Digest: t.Digest(), File: path,
	}}
	if facts.Sizing == pattern.SizedForPlane {
		o.PlaneUntil = planeUntil
	}
	return o, t, nil
}

// canLoad reports whether this command can make the first generation again.
func (o *origin) canLoad() bool { return o.Soup != nil || o.input != nil }

// load puts the first generation in t.
func (o *origin) load(t *tile.Torus) error {
	rule, err := tile.ParseRule(o.Rule)
	if err != nil {
		return exit.Input(err)
	}
	if o.Soup != nil {
		if err := t.FillSoup(o.Soup.Density, o.Soup.Seed); err != nil {
			return exit.Input(err)
		}
	} else if err := o.input.Reload(t); err != nil {
		return err
	} else if t.Digest() != o.Digest {
		return exit.Inputf("%s has changed since the run read it", o.File)
	}
	t.SetRule(rule)
	t.SetGeneration(o.Generation)
	return nil
}
