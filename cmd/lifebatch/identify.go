package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifebatch/lifebatch/internal/base/progress"
	"github.com/lifebatch/lifebatch/internal/base/units"
	"github.com/lifebatch/lifebatch/internal/engine/identify"
	"github.com/lifebatch/lifebatch/internal/grid/apgcode"
	"github.com/lifebatch/lifebatch/internal/grid/plane"
	"github.com/lifebatch/lifebatch/internal/store/gridfile"
)

type identifyFlags struct {
	source  sourceFlags
	options identify.Options
	json    bool
}

// An identifyReport is the JSON of identify.
type identifyReport struct {
	identify.Fate
	Rule string `json:"rule"`
}

func (a *app) identifyCommand() *cobra.Command {
	var f identifyFlags
	command := &cobra.Command{
		Use:   "identify IN",
		Short: "Say what a pattern does on the plane: its period, speed, lifespan or growth",
		Example: `  lifebatch identify acorn.rle
  lifebatch identify apg:xq4_6frc --json
  lifebatch identify apg:C1/benchseed0 --to 1e7`,
		Long: `The kind is still-life, oscillator, spaceship, settles or dies, which are proved; grows, which
is only observed; or unknown. IN is anything that run reads. The cells of a grid with edges
are put on the infinite plane.`,
		Args: exactArgs("one file", 1),
		RunE: func(command *cobra.Command, args []string) error { return a.identify(command.Context(), args[0], &f) },
	}
	flags, engine := command.Flags(), &f.options.Engine
	flags.Var(optional(&f.options.To, units.ParseCount), "to", "give up at generation `GEN` (default: after about a million generations, or a million more cells, or when the population times the generations reaches 2^34)")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.Var(offering(parsed(&f.source.rule.suffixedRule, parseIdentifyRule), commonRules...), "rule",
		"an isotropic `RULE` without B0, such as B36/S23, B2-a/S12 or HighLife (default: the file's, else B3/S23)")
	f.source.addMatrixFlags(flags)
	flags.Var(parsed(&engine.Workers, units.ParsePositiveInt), "workers", "step on `N` threads (default: the CPUs that the process may use)")
	flags.Var(offering(parsed(&engine.Kernel, parseKernel), kernels()...), "kernel", "the `KERNEL`: auto, avx512, avx2, neon or portable (default auto)")
	flags.Var(parsed(&engine.Memory, units.ParseBytes), "memory", "hold at most `SIZE`, such as 64MiB or 8G (default: half of what the process may use)")
	return command
}

func parseIdentifyRule(text string) (suffixedRule, error) {
	return parsePlaneRule(text, "run --until-stable and then census")
}

func (a *app) identify(ctx context.Context, path string, f *identifyFlags) error {
	defer quitOnSignal()()
	source := a.fileSource(path, &f.source)
	source.Plane = true
	grid, facts, err := gridfile.LoadGrid(source)
	if err != nil {
		return err
	}
	var reached atomic.Int64
	f.options.Reached = reached.Store
	hide := progress.New(a.stderr).Show(func() string {
		return "no answer yet at generation " + humanize.Comma(reached.Load()) + "; --to sets the limit"
	})
	fate, err := identify.Identify(ctx, grid.Plane, f.options)
	if hide(); errors.Is(err, plane.ErrMemory) {
		return fmt.Errorf("%w, and there was no answer by generation %d; give the process more memory, or raise --memory", err, reached.Load())
	} else if err != nil {
		return err
	}
	return a.summarize(ctx, func(out io.Writer) error {
		if f.json {
			return printJSON(out, identifyReport{fate, facts.Rule.String()})
		}
		return printFate(out, fate, apgcode.Name(grid.Plane.Rule, fate.Apgcode))
	})
}

func printFate(out io.Writer, fate identify.Fate, name string) error {
	var text fields
	switch {
	case fate.Proved:
		text.add("kind", "%s (proved)", fate.Kind)
	case fate.Kind == identify.Grows:
		text.add("kind", "%s (observed up to generation %d, not proved)", fate.Kind, fate.Generation)
		text.add("growth", "%s a period", countOf(fate.Growth, "cell"))
	default:
		text.add("kind", "%s at generation %d; a later --to may tell", fate.Kind, fate.Generation)
	}
	if fate.Apgcode != "" {
		text.add("apgcode", "%s", strings.TrimSpace(fate.Apgcode+"  "+name))
	}
	if fate.Kind == identify.Settles || fate.Kind == identify.Dies {
		text.add("settled", "at generation %d", *fate.SettledAt)
	}
	if fate.Period > 0 {
		text.add("period", "%d", fate.Period)
	}
	if fate.DX != nil && (*fate.DX != 0 || *fate.DY != 0) {
		text.add("moves", "dx %d and dy %d in a period", *fate.DX, *fate.DY)
	}
	text.add("population", "%s", fate.Population)
	if len(fate.Objects) > 0 && fate.Objects[0].Code != fate.Apgcode {
		addObjects(&text, fate.Objects)
	}
	_, err := text.WriteTo(out)
	return err
}
