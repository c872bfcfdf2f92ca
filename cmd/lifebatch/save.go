package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
)

// A saveReport is what save tells. Scripts depend on its keys.
type saveReport struct {
	Generation int64  `json:"generation"`
	File       string `json:"file"`
}

func (a *app) saveCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "save DIR",
		Short: "Ask a running job for a snapshot now, and wait for it",
		Example: `  lifebatch save runs/big
  lifebatch save runs/big && lifebatch render runs/big -o now.png`,
		Long: `It works from any host that can write in the folder, and the run goes on. The exit
code is 2 if nothing runs there, and 1 if the run fails to save or dies first.`,
		Args:              exactArgs("one folder: the --dir of a run", 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(command *cobra.Command, args []string) error { return a.save(command.Context(), args[0], asJSON) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}

func (a *app) save(ctx context.Context, dir string, asJSON bool) error {
	if err := checkFolder("save", dir); err != nil {
		return err
	}
	ctx = a.stopOnSignal(ctx)
	var told rundir.Activity
	snapshot, err := rundir.AskForSnapshot(ctx, disk, dir, func(status rundir.Status) {
		if doing := status.Activity; doing != told && doing != rundir.Stepping && doing != rundir.Saving {
			told = doing
			a.notef("the run on %s is %s, and will save after that", status.Host, doing)
		}
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("stopped waiting, by %w; the run goes on, and may still save", err)
	} else if err != nil {
		return err
	}
	return a.summarize(ctx, func(out io.Writer) error {
		if asJSON {
			return printJSON(out, saveReport{snapshot.Generation, snapshot.Path})
		}
		var text fields
		text.add("generation", "%d", snapshot.Generation)
		text.add("snapshot", "%s", snapshot.Path)
		_, err := text.WriteTo(out)
		return err
	})
}

// checkFolder refuses a path that cannot be a run's folder.
func checkFolder(user, dir string) error {
	switch info, err := disk.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return exit.Inputf("there is no folder %q; %s takes the --dir of a run", dir, user)
	case err != nil:
		return exit.Unusable(fmt.Errorf("cannot read %s: %w", dir, vfs.Cause(err)))
	case !info.IsDir():
		return exit.Inputf("%s is a file, and %s takes a run's folder", dir, user)
	}
	return nil
}
