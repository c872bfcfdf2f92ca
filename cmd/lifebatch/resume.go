package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// statedDefault matches the start of "(default 3)" or "(default: ...; ...)" in a flag's usage.
var statedDefault = regexp.MustCompile(`\(default[^;)]*`)

func (a *app) resumeCommand() *cobra.Command {
	var flags jobFlags
	command := &cobra.Command{
		Use:   "resume DIR",
		Short: "Continue a run from the newest good snapshot in its folder",
		Example: `  lifebatch resume runs/big
  lifebatch resume runs/big --to 2e6 -o ash.png
  lifebatch resume runs/big --until-stable --to 1e9 --max-time 23h50m`,
		Long: `The run keeps its stored settings, except for the flags that are given, and those
are stored in turn. --max-time, --workers, --memory, --kernel, --halo, --json and
--quiet hold for one command only.`,
		Args:              exactArgs("one folder: the --dir of a run", 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		Annotations:       map[string]string{sharesRanks: "yes"},
		RunE: func(command *cobra.Command, args []string) error {
			flags.request.Dir = args[0]
			return a.runJob(command, &flags)
		},
	}
	flags.add(command.Flags())
	for _, name := range []string{"to", "snapshot-interval", "keep", "stats-every", "frames-every", "engine"} {
		flag := command.Flag(name)
		flag.Usage = statedDefault.ReplaceAllLiteralString(flag.Usage, "(default: as stored")
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		switch unknown, ok := errors.AsType[*pflag.NotExistError](err); {
		case ok && unknown.GetSpecifiedName() == "steps":
			return fmt.Errorf("%w; use --to, the generation to reach, or repeat the run command with more --steps", err)
		case ok && unknown.GetSpecifiedName() == "dir":
			return fmt.Errorf("%w; name the folder without it, as in lifebatch resume DIR", err)
		case ok && a.runCommand().Flag(unknown.GetSpecifiedName()) != nil:
			return fmt.Errorf("%w; resume takes the grid from the folder, and only run starts another", err)
		}
		return explainFlag(command, err)
	})
	return command
}
