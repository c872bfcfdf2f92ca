package job

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/grid/cells"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/grid/edge"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/golly"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/tile"
)

// An origin is the run's first generation, and the means to load it again.
type origin struct {
	rundir.Origin
	input *gridfile.Input // nil unless this command names a file
	given bool            // a Go program has passed the first generation itself

	first         *plane.Plane // on the plane, if this command has read or made it
	askedForPlane bool         // with --plane
}

// openOrigin learns where the run began, and makes a world for it. The world
// holds the first generation if the run is new or a file had to be read.
// Otherwise it is empty, since a snapshot is about to fill it.
func openOrigin(env Env, requested *Start, input *gridfile.Input, plan rundir.Plan, folder *rundir.Folder) (o *origin, w world, err error) {
	var t *tile.Torus
	stored := folder.Settings()
	switch {
	case requested == nil && stored == nil:
		err = fmt.Errorf("%s %w", folder.Dir(), rundir.ErrNoRun)
	case requested == nil:
		o = &origin{Origin: stored.Origin}
	case requested.Given != nil:
		o, t = givenOrigin(*requested.Given, plan, folder), requested.Given.Torus
	case requested.Soup != nil:
		o, err = soupOrigin(*requested)
	default:
		o, t, err = readOrigin(env, input, requested.Source, plan, folder)
	}
	if err != nil {
		return nil, nil, err
	}
	if stored != nil {
		if differences := stored.Origin.Differences(o.Origin); len(differences) > 0 {
			return nil, nil, withWayOut(exit.Inputf("%s holds another run, which has %s", folder.Dir(), strings.Join(differences, ", and ")),
				"choose another --dir, or go on with that run: "+resumeCommand(folder.Dir()), "choose another folder, or go on with that run by calling Resume")
		}
		o.Origin = stored.Origin
	}
	if err := o.checkChance(plan); err != nil {
		return nil, nil, err
	}
	switch {
	case o.IsPlane():
		w, err = o.newPlaneWorld(env.Comm, plan, stored == nil || input != nil || o.given)
	case t != nil:
		w = torusWorld{o, t}
	default:
		w, err = o.newTorusWorld(env.Comm, stored == nil)
	}
	return o, w, err
}

// checkChance refuses what cannot go with the run's update rate or noise.
func (o *origin) checkChance(plan rundir.Plan) error {
	c, err := o.Chance.Chance()
	switch {
	case err != nil:
		return err
	case o.IsPlane():
		return c.CheckPlane()
	case plan.UntilStable:
		return c.CheckUntilStable()
	}
	return nil
}

func (o *origin) newTorusWorld(ranks comm.Comm, filled bool) (world, error) {
	grid, err := cells.New(o.Width, o.Height, ranks)
	if err == nil && o.Topology != "" {
		err = (*tile.Torus)(grid).SetEdges(o.Topology)
	}
	if c := o.Chance; err == nil && c != nil {
		err = (*tile.Torus)(grid).SetChance(c.UpdateRate, c.Noise, c.Seed)
	}
	if err := comm.FirstError(ranks, err); err != nil {
		return nil, err
	}
	w := torusWorld{o, (*tile.Torus)(grid)}
	if filled {
		if err := w.loadOrigin(); err != nil {
			return nil, err
		}
		o.Population = w.population()
	}
	return w, nil
}

func soupOrigin(requested Start) (*origin, error) {
	source := requested.Source
	size, rule := source.Size, cmp.Or(source.Rule, new(tile.Life()))
	c, err := source.Chance.Over(chance.None)
	if err != nil {
		return nil, err
	}
	o := &origin{Origin: rundir.Origin{Width: size.Width, Height: size.Height, Rule: rule.String(), Chance: c.Values(), Soup: requested.Soup}}
	if bounds, _ := golly.ParseBounds(source.Edges); source.Plane || bounds.IsPlane {
		if o.Topology = golly.Plane; source.Edges != "" && !bounds.IsPlane {
			return nil, exit.Inputf("the infinite plane has no edges; give either --plane or those")
		}
		return o, nil
	}
	topology, err := source.Topology(edge.Plain)
	if err == nil && topology != edge.Plain {
		err = topology.Check(size.Width, size.Height, 1) // else its suffix would not say what it is
	}
	o.Topology = golly.SuffixUnlessPlain(topology, size.Width, size.Height)
	return o, err
}

// readOrigin reads the file that the command names. The torus is nil on the plane.
func readOrigin(env Env, input *gridfile.Input, source gridfile.Source, plan rundir.Plan, folder *rundir.Folder) (*origin, *tile.Torus, error) {
	firstTarget := plan.To
	if stored := folder.Settings(); stored != nil && stored.Origin.PlaneUntil != nil {
		// Off the plane, a later --to extends the run on the torus that the first one chose.
		firstTarget = stored.Origin.PlaneUntil
		input.Silence()
	}
	input.SetTarget(firstTarget)
	if input.IsSnapshot() {
		// Its header is enough to refuse the target, before a large grid is read.
		if facts, err := input.Describe(); err != nil {
			return nil, nil, err
		} else if err := checkTarget(plan, facts.Generation); err != nil {
			return nil, nil, err
		}
	}
	grid, facts, err := loadInput(input, source, folder)
	if err != nil {
		return nil, nil, err
	}
	o := &origin{input: input, Origin: rundir.Origin{Rule: facts.Rule.String(), Generation: facts.Generation, File: source.Path, HasPastes: len(source.Pastes) > 0}}
	t := grid.Torus
	if t == nil {
		o.askedForPlane = source.Plane
		o.putOnPlane(grid, plan.To, needsTorus(env.Comm, plan) != "")
		return o, nil, nil
	}
	o.Width, o.Height, o.Topology, o.Chance = t.Width(), t.Height(), facts.Edges, facts.Chance.Values()
	o.Population, o.Digest = plane.CountOf(t.Population()), t.Digest()
	if facts.Sizing == pattern.SizedForPlane {
		o.PlaneUntil = firstTarget
	}
	return o, t, nil
}

// loadInput keeps a pattern off the plane if the first release began its run, on a torus.
func loadInput(input *gridfile.Input, source gridfile.Source, folder *rundir.Folder) (grid gridfile.Grid, facts gridfile.Facts, err error) {
	if source.Plane || source.Chance.IsGiven() || !folder.HasTorusForPlane() {
		return input.LoadGrid()
	}
	grid.Torus, facts, err = input.Load()
	return grid, facts, err
}

// canLoad reports whether this command can make the first generation again.
func (o *origin) canLoad() bool { return o.Soup != nil || o.input != nil }

// fill puts the first generation in a torus of the origin's size.
func (o *origin) fill(t *tile.Torus) error {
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
		return exit.Inputf("%s has changed since the run read it", o.Source())
	}
	t.SetRule(rule)
	t.SetGeneration(o.Generation)
	return nil
}
