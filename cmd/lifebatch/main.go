// Lifebatch runs Life, or any other two-state rule, on a grid of any size.
//
// Run "lifebatch --help" for its commands.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/comm"
	"github.com/lifebatch/lifebatch/internal/comm/mpi"
	"github.com/lifebatch/lifebatch/internal/store/atomicfile"
	"github.com/lifebatch/lifebatch/internal/store/vfs"
	"github.com/lifebatch/lifebatch/worker"
)

func main() {
	world, err := mpi.Open()
	code := start(world, err)
	world.Close()
	os.Exit(code)
}

func start(world mpi.World, launchErr error) int {
	a := &app{stdin: os.Stdin, stdout: io.Discard, stderr: io.Discard, ranks: world.Comm}
	if world.Prints {
		a.stdout, a.stderr = os.Stdout, os.Stderr
	}
	if launchErr != nil {
		fmt.Fprintf(a.stderr, "lifebatch: %v\n", launchErr)
		return exit.Code(exit.ErrInput)
	}
	if world.Warning != "" {
		fmt.Fprintf(a.stderr, "warning: %s\n", world.Warning)
	}
	return a.execute(os.Args[1:])
}

// An app is what the commands know of the world outside.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer // discarded on every rank but the first
	ranks          comm.Comm

	cleanups []func()
}

// atExit defers a call until after the command's last message.
func (a *app) atExit(cleanup func()) { a.cleanups = append(a.cleanups, cleanup) }

// disk is the file system of every command.
var disk = atomicfile.NewTracker(vfs.OS{})

// commands lists the commands in the order of the help.
func (a *app) commands() []*cobra.Command {
	return slices.Concat(
		under("Run", a.runCommand(), a.resumeCommand(), a.saveCommand()),
		under("Inspect and edit", a.infoCommand(), a.convertCommand(), a.diffCommand()),
		under("Find objects", a.censusCommand(), a.identifyCommand(), a.searchCommand()),
		under("View", a.renderCommand(), a.watchCommand()),
		under("Measure", a.benchCommand(), a.sweepCommand(), a.plotCommand()),
	)
}

// execute runs a command line, and returns the exit code.
func (a *app) execute(args []string) int {
	command, err := a.rootCommand().execute(args)
	if errors.Is(err, errDiffer) {
		return 1 // as cmp does; the report has said why
	}
	if errors.Is(err, worker.ErrOption) {
		err = exit.Input(err)
	}
	if err != nil {
		fmt.Fprintf(a.stderr, "lifebatch: %s\n", units.Printable(err.Error()))
	}
	if errors.Is(err, errUsage) {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", command.CommandPath())
	}
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
	return exit.Code(err)
}

// version is set by the linker in a release.
var version string

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
