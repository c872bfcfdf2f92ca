package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/store/sweepdir"
)

// exactArgs is [cobra.ExactArgs] with a message that says what is wanted.
func exactArgs(wanted string, count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("%s takes %s", command.Name(), wanted)
		}
		return nil
	}
}

// needsCommand makes a parent refuse a word that is none of its commands.
// Below the root, cobra would show the help and report success.
func needsCommand(parent *cobra.Command) {
	parent.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	parent.Args = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return unknownCommand(command, args[0])
		}
		return nil
	}
}

func unknownCommand(parent *cobra.Command, word string) error {
	parent.SuggestionsMinimumDistance = 2
	hint := ""
	if likely := parent.SuggestionsFor(word); len(likely) > 0 {
		hint = "; did you mean " + strings.Join(likely, " or ") + "?"
	} else if parent.Flags().Lookup(word) != nil {
		hint = "; use --" + word
	} else if _, err := os.Stat(word); err == nil && !parent.HasParent() {
		hint = "; a file goes after a command, such as run, watch or info"
	}
	return fmt.Errorf("unknown command %q%s", word, hint)
}

// knownTopic checks the arguments of help.
func knownTopic(help *cobra.Command, args []string) error {
	if topic, rest, err := help.Root().Find(args); err == nil && len(rest) > 0 {
		return unknownCommand(topic, rest[0])
	}
	return nil
}

// likelyFlags maps what people type, from habit, to the flag that they want.
var likelyFlags = map[string]string{
	"generations": "to", "generation": "to", "gens": "to", "steps": "to", "iterations": "to", "n": "to", "g": "to", "m": "to",
	"threads": "workers", "cores": "workers", "jobs": "workers", "j": "workers",
	"density": "soup", "random": "soup",
	"width": "size", "height": "size",
	"r":      "rule",
	"output": "out",
}

// severalRules matches the values that are for --rules. A comma after a colon is in a suffix.
var severalRules = regexp.MustCompile(`^(?i:[^:]*,|@|all$)`)

func explainFlag(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		value := fmt.Sprintf(" %.60q", invalid.GetValue())
		if strings.Contains(invalid.Unwrap().Error(), value) {
			value = ""
		}
		hint := ""
		if invalid.GetFlag().Name == "rule" && command.Flag("rules") != nil && severalRules.MatchString(invalid.GetValue()) {
			hint = "; for several rules, use --rules"
		}
		return fmt.Errorf("--%s%s: %w%s", invalid.GetFlag().Name, value, invalid.Unwrap(), hint)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	if words := command.Flags().Args(); len(words) > 0 && command.HasSubCommands() {
		return unknownCommand(command, words[0]) // the flag may well suit the command that was meant
	}
	name := unknown.GetSpecifiedName()
	if word := unknown.GetSpecifiedShortnames(); word != "" {
		name, _, _ = strings.Cut(word, "=")
		err = fmt.Errorf("unknown flag: -%s", name)
	}
	// The name itself is found if it was typed with one dash.
	for _, likely := range []string{name, likelyFlags[name]} {
		if flag := command.Flags().Lookup(likely); flag != nil {
			_, usage := pflag.UnquoteUsage(flag)
			return fmt.Errorf("%w; use --%s: %s", err, flag.Name, usage)
		}
	}
	if hint := command.Annotations[outputHint]; hint != "" && (name == "o" || name == "out" || name == "output") {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

// explainInput replaces the error of a command that was given the files of a
// sweep or a search in place of a grid or a run.
func explainInput(command *cobra.Command, args []string, err error) error {
	if !errors.Is(err, exit.ErrInput) || len(args) == 0 || command.Annotations[readsTables] != "" {
		return err
	}
	for _, owner := range []sweepdir.Command{sweepdir.Sweep, sweepdir.Search} {
		path := filepath.Clean(args[0])
		if csv := strings.TrimSuffix(path, owner.Dir("")); owner.Owns(disk, csv) {
			return exit.Inputf("%s belongs to a %s, and is neither a grid nor a run; to go on with the %[2]s or see its summary, repeat its command, and for a chart, use lifebatch plot",
				args[0], owner)
		}
	}
	return err
}
