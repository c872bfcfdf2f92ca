package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifebatch/lifebatch/internal/base/exit"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/grid/chance"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
	"github.com/lifebatch/lifebatch/snapshot/pattern"
	"github.com/lifebatch/lifebatch/worker"
)

// A parsedValue is a flag that a function reads, such as one of package units.
// The usage text names the value, in back quotes, and states the default.
type parsedValue func(text string) error

func (v parsedValue) Set(text string) error { return v(text) }
func (v parsedValue) String() string        { return "" }
func (v parsedValue) Type() string          { return "value" }

// A singleValue is a flag that takes one value.
type singleValue struct {
	parsedValue
	same func(a, b string) bool // whether two texts mean the same, as 1e3 and 1000 do
}

// parsed stores a flag in target, which keeps its value if the flag is absent.
func parsed[T any](target *T, parse func(string) (T, error)) pflag.Value {
	set := func(text string) error {
		value, err := parse(text)
		if err == nil {
			*target = value
		}
		return err
	}
	return singleValue{set, func(a, b string) bool {
		first, errFirst := parse(a)
		second, errSecond := parse(b)
		return errFirst == nil && errSecond == nil && reflect.DeepEqual(first, second)
	}}
}

// optional is parsed for a flag whose absence matters: target then stays nil.
func optional[T any](target **T, parse func(string) (T, error)) pflag.Value {
	return parsed(target, func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	})
}

// parsePath catches a script's unset variable, which would else mean no file.
func parsePath(text string) (string, error) {
	if text == "" {
		return "", errors.New("the name is empty")
	}
	return text, nil
}

// oneOf returns a parser that accepts the given words, in any case.
func oneOf(words ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("choose one of %s", strings.Join(words, ", "))
	}
}

// sourceFlags say which torus to start from, along with a file.
type sourceFlags struct {
	size     units.Size // zero if not given
	soup     *float64
	chance   chance.Request // whose seed is also the soup's
	rule     ruleFlags
	invert   bool
	variable string
	plane    bool
	pastes   []gridfile.Paste
}

// addFileFlags declares the flags that say how a file is read.
func (s *sourceFlags) addFileFlags(flags *pflag.FlagSet) {
	s.addCellFlags(flags)
	s.rule.add(flags, "the file's, else ")
}

// addCellFlags declares those of them that decide which cells it has.
func (s *sourceFlags) addCellFlags(flags *pflag.FlagSet) {
	flags.Var(parsed(&s.size, units.ParseSize), "size", "the grid, as `WxH`, or one number for a square")
	flags.BoolVar(&s.plane, "plane", false, "put a matrix, picture or soup on the infinite plane, where a pattern with no size is already")
	s.addMatrixFlags(flags)
}

// addMatrixFlags declares those of them that are for pictures and matrices.
func (s *sourceFlags) addMatrixFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.invert, "invert", false, "swap alive and dead in a picture that is read")
	flags.StringVar(&s.variable, "variable", "", "the `NAME` of the matrix to read from a .mat file that has several")
}

// gridSize returns --size, or else the size in the rule's suffix, or else zero.
func (s *sourceFlags) gridSize() units.Size { return cmp.Or(s.size, s.rule.suffixSize()) }

// addSoupFlags declares the flags that draw on the seed: a soup in place of a file, and chance.
func (s *sourceFlags) addSoupFlags(flags *pflag.FlagSet) {
	flags.Var(optional(&s.soup, units.ParseDensity), "soup", "start from random cells, each alive with probability `P` (0.5 or 50%)")
	flags.Var(optional(&s.chance.Rate, units.ParseProbability), "update-rate", "let each cell take its next state with probability `A`, and otherwise stay (default: a snapshot's, else 1)")
	flags.Var(optional(&s.chance.Noise, units.ParseProbability), "noise", "then flip each cell with probability `P` (default: a snapshot's, else 0)")
	flags.Var(optional(&s.chance.Seed, units.ParseSeed), "seed", "the seed of the soup, the update rate and the noise, a number `S` (default: a snapshot's, else 1)")
}

// fileSource returns the source for a path and the flags of addFileFlags.
func (a *app) fileSource(path string, flags *sourceFlags) gridfile.Source {
	return gridfile.Source{
		Path: path, Stdin: a.stdin, Size: flags.gridSize(), Rule: flags.rule.rule, Edges: flags.rule.edges(), Invert: flags.invert, Variable: flags.variable, Plane: flags.plane, Comm: a.ranks,
		Chance: flags.chance, Pastes: flags.pastes, Soup: flags.soupUnderPastes(),
		Note: func(message string) { a.notef("%s", message) },
	}
}

func (s *sourceFlags) seedOrDefault() uint64 { return *cmp.Or(s.chance.Seed, new(uint64(1))) }

var errSoupNeedsSize = exit.Inputf("--soup needs --size, such as --size 1024 or --size 800x600")

// checkSoup refuses flags that contradict one another, given the file, if any.
func (s *sourceFlags) checkSoup(file string) error {
	switch {
	case s.soup != nil && file != "":
		return exit.Inputf("give either a file or --soup, not both")
	case s.soup == nil && s.chance.Seed != nil && !s.chance.IsGiven():
		return exit.Inputf("--seed picks a soup, so it needs --soup, or else --update-rate or --noise")
	case s.soup != nil && s.invert:
		return exit.Inputf("--invert is for pictures, not for --soup")
	case s.soup != nil && s.variable != "" && len(s.pastes) == 0:
		return exit.Inputf("--variable is for MAT files, not for --soup")
	}
	return nil
}

// engineFlags change the speed of stepping, and never its result.
type engineFlags struct{ options worker.Options }

// add declares the flags of a command that has no use for Hashlife.
func (e *engineFlags) add(flags *pflag.FlagSet) {
	e.addEngines(flags, "auto skips what has settled, and dense computes every cell", "auto", "dense")
}

func (e *engineFlags) addWithHashlife(flags *pflag.FlagSet) {
	e.addEngines(flags, "dense computes every cell of a grid, or of the plane's tiles that have live cells; hashlife suits regular patterns; auto finds the fastest way", "auto", "dense", "hashlife")
	flags.Var(parsed(&e.options.Memory, units.ParseBytes), "memory", "let Hashlife hold at most `SIZE`, such as 64MiB or 8G (default: half of what the process may use)")
}

func (e *engineFlags) addEngines(flags *pflag.FlagSet, meanings string, engines ...string) {
	chooseEngine := singleValue{same: strings.EqualFold, parsedValue: func(text string) error {
		engine, err := oneOf(engines...)(text)
		e.options.Dense, e.options.Hashlife = engine == "dense", engine == "hashlife"
		return err
	}}
	flags.Var(parsed(&e.options.Workers, units.ParsePositiveInt), "workers", "step on `N` threads (default: the CPUs that the process may use)")
	flags.Var(offering(chooseEngine, engines...), "engine", "the `ENGINE`: "+meanings+" (default auto)")
	flags.Var(offering(parsed(&e.options.Kernel, parseKernel), kernels()...), "kernel", "the `KERNEL`: auto, avx512, avx2, neon or portable (default auto)")
	flags.Var(offering(parsed(&e.options.Halo, parseHalo), "auto"), "halo", "exchange halos every `K` generations (default auto)")
}

func kernels() []string { return append([]string{"auto"}, worker.Kernels()...) }

func parseHalo(text string) (int, error) {
	if strings.EqualFold(text, "auto") {
		return 0, nil
	}
	return units.ParsePositiveInt(text)
}

func parseKernel(text string) (string, error) {
	kernel, err := oneOf(kernels()...)(text)
	if err != nil {
		return "", fmt.Errorf("this CPU has no such kernel; %w", err)
	}
	return kernel, nil
}

// addFormatFlags declares the flags that say how a grid is written.
func addFormatFlags(flags *pflag.FlagSet, format *pattern.Format, force *bool) {
	names := gridfile.FormatNames()
	flags.Var(offering(parsed(format, gridfile.ParseFormat), names...), "format",
		"write the format `F`: "+strings.Join(names, ", ")+" (default: by the extension, or rle for -)")
	flags.BoolVar(force, "force", false, "write even a text, or a box of the plane, of over 1 GiB, or binary to a terminal")
}
