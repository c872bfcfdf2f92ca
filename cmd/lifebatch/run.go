package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/batch/job"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

func (a *app) runCommand() *cobra.Command {
	var source sourceFlags
	var flags jobFlags
	command := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Step a pattern, a grid, a snapshot or a random soup",
		Example: `  lifebatch run --size 16384 --soup 0.5 --to 1e6 --dir runs/big
  lifebatch run acorn.rle --to 5206
  lifebatch run gosper-gun.rle --to 1e18 -o far.mc
  lifebatch run --size 512 --soup 0.5 --plane --to 1e5
  lifebatch run --size 512 --soup 0.5 --update-rate 0.9 --to 1e4
  lifebatch run grid.txt --to 1 -o - --format matrix
  lifebatch run grid.txt --to 1000 --frames all.npy
  lifebatch run --size 1024 --soup 35% --until-stable --stats decay.csv --stats-every log`,
		Long: `FILE is recognised by its content, and - is standard input. A pattern with no
size is on the infinite plane.

With --dir, the same command starts the run, continues it, or finds it done.
Ctrl-C saves the run, in a new folder if it has none.`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("run takes one file, so %q is one too many; an output goes after -o, and a generation after --to", args[1])
			}
			return source.checkPasteInput(args)
		},
		Annotations: map[string]string{sharesRanks: "yes"},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if flags.request.Steps != nil && flags.request.To != nil {
				return exit.Inputf("give either --to, the generation to reach, or --steps, the number of generations to go")
			}
			var file string
			if len(args) > 0 {
				file = args[0]
			}
			if flags.request.Start, err = startOf(&source, file); err != nil {
				return err
			}
			return a.runJob(command, &flags)
		},
	}
	source.addSoupFlags(command.Flags())
	source.addFileFlags(command.Flags())
	source.addPasteFlag(command.Flags())
	command.Flags().Var(parsed(&flags.request.Dir, parsePath), "dir", "keep the run's settings and snapshots in the folder `DIR`")
	command.Flags().Var(optional(&flags.request.Steps, units.ParseCount), "steps", "in place of --to, go `N` generations past the input's own")
	flags.add(command.Flags())
	return command
}

func startOf(source *sourceFlags, file string) (*job.Start, error) {
	if err := source.checkSoup(file); err != nil {
		return nil, err
	}
	start := &job.Start{Source: gridfile.Source{Path: file, Size: source.gridSize(), Rule: source.rule.rule, Edges: source.rule.edges(), Invert: source.invert, Variable: source.variable, Plane: source.plane}}
	start.Source.Pastes, start.Source.Soup, start.Source.Chance = source.pastes, source.soupUnderPastes(), source.chance
	switch {
	case file != "" || len(source.pastes) > 0:
	case source.soup == nil:
		return nil, exit.Inputf("nothing to run: give a file, or --size and --soup; to go on with a run's folder, use lifebatch resume")
	case source.gridSize() == units.Size{}:
		return nil, errSoupNeedsSize
	default:
		start.Soup = &rundir.Soup{Density: *source.soup, Seed: source.seedOrDefault()}
	}
	return start, nil
}
