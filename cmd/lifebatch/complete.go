package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An offer is a flag with words for the shell to complete.
type offer struct {
	pflag.Value
	words []string
}

func offering(value pflag.Value, words ...string) pflag.Value { return offer{value, words} }

// choice stores a flag that is one of some words.
func choice(target *string, words ...string) pflag.Value {
	return offering(parsed(target, oneOf(words...)), words...)
}

// completeFlags keeps the shell from offering files as the value of every
// flag. Paths are known by the name that the usage gives them.
func completeFlags(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		var value offer
		if recorded, ok := flag.Value.(*recordedValue); ok {
			value, _ = recorded.Value.(offer)
		}
		directive := cobra.ShellCompDirectiveNoFileComp
		switch name, _ := pflag.UnquoteUsage(flag); name {
		case "FILE":
			directive = cobra.ShellCompDirectiveDefault
		case "DIR":
			directive = cobra.ShellCompDirectiveFilterDirs
		}
		// It fails only for a flag that is absent, or registered twice.
		_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(value.words, directive))
	})
}
