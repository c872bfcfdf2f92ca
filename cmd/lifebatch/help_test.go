package main

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/comm"
)

func TestHelpListsEachFlagOnceAndGroupsLongLists(t *testing.T) {
	flagLine := regexp.MustCompile(`(?m)^  (?:-\w,|   ) --([\w-]+)`)
	namesIn := func(help string) (names []string) {
		for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
			names = append(names, match[1])
		}
		return slices.Sorted(slices.Values(names))
	}
	for _, command := range silentApp().commands() {
		var want []string
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				want = append(want, flag.Name)
			}
		})
		help := flagList(command)
		if slices.Sort(want); !slices.Equal(namesIn(help), want) {
			t.Errorf("%s lists %v, and has %v", command.Name(), namesIn(help), want)
		}
		const mostUngrouped = 12
		if len(want) > mostUngrouped && flagGroups[command.Name()] == nil {
			t.Errorf("%s has %d flags; give it flagGroups", command.Name(), len(want))
		}
		_, others, _ := strings.Cut(help, otherFlags)
		for _, name := range namesIn(others) {
			if name != "json" && name != "quiet" {
				t.Errorf("%s --%s is in none of its flagGroups", command.Name(), name)
			}
		}
	}
}

// silentApp is for tests that look at the commands without running them.
func silentApp() *app { return &app{stdout: io.Discard, stderr: io.Discard, ranks: comm.Solo{}} }
