package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/comm"
)

// errUsage marks a command line that was refused before its command began.
var errUsage = errors.New("bad usage")

// These are keys of a command's Annotations.
const (
	sharesRanks = "ranks"   // if "yes", the command may run on several MPI ranks
	readsTables = "tables"  // if "yes", its argument is a CSV, and not a grid or a run
	outputHint  = "output"  // how a command without -o is told where to write
	helpHeading = "heading" // what the list of commands has it under
)

const rootExamples = `  lifebatch run --size 16384 --soup 0.5 --to 1e6 --dir runs/big
  lifebatch resume runs/big --to 2e6 -o ash.png
  lifebatch run acorn.rle --to 5206
  lifebatch run grid.txt --to 1 -o - --format matrix`

// A root is the tree of commands.
type root struct {
	*cobra.Command
	ranks comm.Comm
	began bool // whether the command line was accepted
}

func (a *app) rootCommand() *root {
	r := &root{ranks: a.ranks, Command: &cobra.Command{
		Use:     "lifebatch",
		Short:   "Run Life, or any other two-state rule, on a grid of any size",
		Example: rootExamples,
		Long: `Exit codes: 0 done, 1 a failure of the system, 2 bad flags or input,
3 a damaged snapshot with none to fall back on, 75 stopped early and resumable.
diff exits 1 if the grids differ.`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}}
	r.SetIn(a.stdin)
	r.SetOut(a.stdout)
	r.SetErr(a.stderr)
	r.SetHelpTemplate(helpTemplate)
	r.SetFlagErrorFunc(explainFlag)
	for _, command := range a.commands() {
		command.Flags().SortFlags = false
		recordFlags(command.Flags())
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			r.began = true
			if err := comm.FirstError(a.ranks, nil); err != nil {
				return err
			}
			if a.ranks.Size() > 1 && command.Annotations[sharesRanks] == "" {
				return exit.Inputf("%s works in one process, not on %d ranks; start it without the MPI launcher", command.Name(), a.ranks.Size())
			}
			for _, note := range explainReadings(command.Flags()) {
				a.notef("%s", note)
			}
			collectWithinMemoryLimit()
			return explainInput(command, args, run(command, args))
		}
		r.AddCommand(command)
	}
	r.InitDefaultHelpCmd()
	r.InitDefaultCompletionCmd()
	needsCommand(r.Command)
	for _, command := range r.Commands() {
		switch command.Name() {
		case "help":
			command.Args = knownTopic
		case "completion":
			needsCommand(command)
		}
	}
	return r
}

func (r *root) execute(args []string) (*cobra.Command, error) {
	// Cobra keeps completions, and the commands with them, until the process ends.
	if len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		for _, command := range r.Commands() {
			completeFlags(command)
		}
	}
	r.SetArgs(args)
	command, err := r.ExecuteC()
	if !r.began {
		// Ranks on other CPUs may have accepted a --kernel that this one lacks.
		err = comm.FirstError(r.ranks, exit.Input(exit.Mark(errUsage, err)))
	}
	return command, err
}
