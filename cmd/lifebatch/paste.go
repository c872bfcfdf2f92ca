package main

import (
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/internal/store/rundir"
)

// A repeatedValue is a flag that takes a value each time it is given. Unlike a
// list's, its values may hold commas.
type repeatedValue struct{ parsedValue }

func repeated[T any](target *[]T, parse func(string) (T, error)) pflag.Value {
	return repeatedValue{func(text string) error {
		value, err := parse(text)
		if err == nil {
			*target = append(*target, value)
		}
		return err
	}}
}

func (s *sourceFlags) addPasteFlag(flags *pflag.FlagSet) {
	flags.Var(repeated(&s.pastes, gridfile.ParsePaste), "paste",
		"add the live cells of `FILE@X,Y[:TURN]` to the input, or to an empty grid, with the top left of their box at X,Y; TURN is "+gridfile.TurnNames+"; may be repeated")
}

// checkPasteInput catches a script's unset variable, which would otherwise mean an empty grid.
func (s *sourceFlags) checkPasteInput(args []string) error {
	if len(s.pastes) > 0 && slices.Contains(args, "") {
		return errors.New("the name of a file is empty")
	}
	return nil
}

// soupUnderPastes returns the value for [gridfile.Source.Soup].
func (s *sourceFlags) soupUnderPastes() *rundir.Soup {
	if s.soup == nil || len(s.pastes) == 0 {
		return nil
	}
	return &rundir.Soup{Density: *s.soup, Seed: s.seedOrDefault()}
}
