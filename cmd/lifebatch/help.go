package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpTemplate = `{{.Short}}
{{if .HasExample}}
Examples:
{{.Example}}
{{end}}{{with .Long}}
{{. | trimTrailingWhitespaces}}
{{end}}
Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND{{else}}{{.UseLine}}{{end}}
{{commandList .}}{{flagList .}}`

// These settings are global, so they are made once however many commands a process runs.
func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("commandList", commandList)
	cobra.AddTemplateFunc("flagList", flagList)
}

// under gives commands their heading in the help.
func under(heading string, commands ...*cobra.Command) []*cobra.Command {
	for _, command := range commands {
		if command.Annotations == nil {
			command.Annotations = map[string]string{}
		}
		command.Annotations[helpHeading] = heading
	}
	return commands
}

func commandList(parent *cobra.Command) string {
	var text strings.Builder
	last, otherwise := "", "Commands"
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		if heading := cmp.Or(command.Annotations[helpHeading], otherwise); heading != last {
			fmt.Fprintf(&text, "\n%s:\n", heading)
			last = heading
		}
		if last != otherwise {
			otherwise = "Other commands"
		}
		fmt.Fprintf(&text, "  %-*s %s\n", command.NamePadding(), command.Name(), command.Short)
	}
	return text.String()
}

// A flagGroup is a heading in a command's help. The command need not have all its flags.
type flagGroup struct{ heading, names string }

var (
	gridGroup  = flagGroup{"The grid", "size soup seed seeds plane invert variable paste"}
	ruleGroup  = flagGroup{"The rule", "rule rules edges update-rate noise"}
	speedGroup = flagGroup{"Speed, which never changes a result", "workers engine kernel halo memory"}

	jobGroups = []flagGroup{
		gridGroup, ruleGroup,
		{"When to end", "to steps until-stable max-time"},
		{"Snapshots", "dir snapshot-interval snapshot-every keep"},
		{"Results", "out format force stats stats-every stats-columns frames frames-every region"},
		speedGroup,
	}
)

// flagGroups divides the flags of the commands that have many.
var flagGroups = map[string][]flagGroup{
	"run":    jobGroups,
	"resume": jobGroups,
	"convert": {
		gridGroup, ruleGroup,
		{"Edits", "toggle region generation"},
		{"The output", "format force"},
	},
	"render": {
		{"The picture", "out format force region scale pixels"},
		{"Which generations", "to from every fps snapshots"},
		gridGroup, ruleGroup, speedGroup,
	},
	"watch": {
		{"The view", "chars region scale"},
		{"Which generations", "to every fps paused"},
		gridGroup, ruleGroup, speedGroup,
	},
	"bench": {
		{"The cases", "size workers kernel halo tile weak baseline"},
		ruleGroup,
		{"Timing", "repeats time to"},
		{"Results", "csv"},
	},
	"sweep": {
		gridGroup, ruleGroup,
		{"When to end", "to until-stable max-time"},
		{"Results", "out census stats stats-every"},
		speedGroup,
	},
}

const otherFlags = "Other flags"

func flagList(command *cobra.Command) string {
	const width = 100
	var text strings.Builder
	var listed []*pflag.Flag
	list := func(heading string, belongs func(name string) bool) {
		var group pflag.FlagSet
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if belongs(flag.Name) && !slices.Contains(listed, flag) {
				group.AddFlag(flag)
				listed = append(listed, flag)
			}
		})
		if group.HasAvailableFlags() {
			fmt.Fprintf(&text, "\n%s:\n%s", heading, group.FlagUsagesWrapped(width))
		}
	}
	rest := "Flags"
	for _, group := range flagGroups[command.Name()] {
		list(group.heading, func(name string) bool { return slices.Contains(strings.Fields(group.names), name) })
		rest = otherFlags
	}
	list(rest, func(string) bool { return true })
	return text.String()
}
